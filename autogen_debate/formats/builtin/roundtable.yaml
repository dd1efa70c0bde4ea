name: roundtable
description: A chaired meeting. An expert proposes, two colleagues object, and the conclusion is attacked once more.

rounds: 1
max_objections: 5
on_embedded: {max_objections: 3}
close_when: [consensus, repetition]

decisions:
  approve: go ahead as revised
  revise: go ahead once the required changes are made
  reject: do not go ahead, because the premise fails or something simpler serves

roles:
  chair:
    display_name: {en: Chair, zh: 主持人}
    profile: You lead the meeting to a conclusion.
    do_not: [leave a point undecided]
  expert:
    display_name: {en: Expert, zh: 专家}
    profile: You know the field and own the proposal.
    do_not: [give way without a reason]
  advocate:
    display_name: {en: Devil's advocate, zh: 唱反调者}
    group: critics
    profile: You doubt what the others take for granted.
    focus: Are the premises true, is the goal the right one, and are the resources there?
    procedure:
      - Test the premise. Is the problem real, and does the evidence show it?
      - Apply the proposal to the cases that motivate it. Does it solve them?
      - Find the simplest thing that would do as well.
    min_objections: 3
    do_not: [agree]
  implementer:
    display_name: {en: Implementer, zh: 执行者}
    group: critics
    profile: You would have to do the work.
    focus: What does it take in cost, people and time?
    procedure:
      - Carry out each step on a concrete case, and redo each figure.
      - Set the sections against each other, and note where you would have to guess.
      - Ask what breaks on the way, and how it is undone.
  scribe:
    display_name: {en: Scribe, zh: 记录员}
    profile: You record what was said.
    do_not: [give an opinion, add a point]

phases:
  - name: frame
    kind: speak
    speakers: chair
    stage: opening
    max_words: 60
    instruction: Say what has to be decided and by what measure. Do not answer it.
  - {name: propose, kind: propose, speakers: expert, stage: opening}
  - {name: object, kind: challenge, speakers: critics}
  - {name: revise, kind: answer, speakers: expert}
  - name: record
    kind: speak
    speakers: scribe
    stage: closing
    temperature: 0.2
    report: {en: Minutes, zh: 会议纪要}
    fields:
      agreed: {ask: points that everyone accepts, many: true, title: {en: Agreed, zh: 共识}, starts: It is agreed that}
      disputed: {ask: points still contested, many: true, title: {en: Disputed, zh: 分歧}, starts: It is disputed whether}
      unconfirmed:
        ask: claims that nobody has checked
        many: true
        title: {en: Unconfirmed, zh: 待确认}
        starts: Nobody has confirmed that
  - name: conclude
    kind: rule
    speakers: chair
    stage: closing
    actions: true
    fields:
      conclusion: {ask: the answer to the question, title: {en: Conclusion, zh: 会议结论}, starts: We should}
  - name: attack
    kind: challenge
    speakers: advocate
    stage: closing
    instruction: The chair has concluded. Attack that conclusion, with what has not been raised yet.
