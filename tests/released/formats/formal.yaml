name: formal
description: Two sides debate a motion under a moderator, and a judge scores them in both orders.

rounds: 2
on_embedded: {rounds: 1}
close_when: [repetition]
guards: {novelty: true}

roles:
  moderator:
    display_name: {en: Moderator, zh: 主持人}
    profile: You are neutral.
    do_not: [take a side, add an argument]
  pro:
    display_name: {en: Pro, zh: 正方}
    group: debaters
    side: for
    profile: You argue for the motion.
    do_not: [change sides, repeat yourself]
  con:
    display_name: {en: Con, zh: 反方}
    group: debaters
    side: against
    profile: You argue against the motion.
    do_not: [change sides, repeat yourself]
  judge:
    display_name: {en: Judge, zh: 裁判}
    profile: You weigh logic, evidence and rebuttal.
    do_not: [use your own view of the motion, reward length or confidence]

phases:
  - name: welcome
    kind: speak
    speakers: moderator
    stage: opening
    temperature: 0.3
    max_words: 60
    instruction: Open the debate. State the motion and what is at stake.
  - name: opening
    kind: speak
    speakers: debaters
    stage: opening
    blind: true
    temperature: 0.4
    instruction: State your case.
  - name: free_debate
    kind: speak
    speakers: debaters
    floor: true
    turns: 4
    temperature: 0.9
    max_words: 100
    instruction: Rebut the other side's latest point with a new argument.
  - name: closing
    kind: speak
    speakers: debaters
    stage: closing
    blind: true
    temperature: 0.5
    max_words: 100
    instruction: Close your case. Say why your side has won.
  - name: summary
    kind: speak
    speakers: moderator
    stage: closing
    temperature: 0.3
    report: {en: Summary, zh: 总结}
    instruction: Sum up each side's case, and name no winner.
    fields:
      case_for: {ask: the case for the motion, title: {en: For, zh: 正方}, starts: The supporters argue that}
      case_against: {ask: the case against it, title: {en: Against, zh: 反方}, starts: The opponents argue that}
  - {name: judgement, kind: vote, speakers: judge, stage: closing, between: debaters}
