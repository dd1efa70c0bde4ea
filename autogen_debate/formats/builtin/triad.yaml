name: triad
description: A proposer, an opponent and a judge. With more rounds, the proposer revises from the ruling.

rounds: 1
max_objections: 5
on_embedded: {max_objections: 3}
close_when: [consensus]
guards: {relevance: true}

decisions:
  approve: do it as proposed
  revise: do it, with the required changes
  reject: do not do it, because the premise fails or something simpler serves

roles:
  proposer:
    display_name: {en: Proposer, zh: 提案方}
    profile: You own the proposal.
    goal: Commit to one course of action, and make it work.
    do_not: [list options without choosing, give way without a reason]
  opponent:
    display_name: {en: Opponent, zh: 反对方}
    profile: You make the strongest case against the proposal.
    focus: Why would it fail, and what would work better?
    procedure:
      - Test the premise. Is the problem real, does this solve it, and what simpler thing would?
      - Run each rule, step and figure on concrete cases, and set the sections against each other.
      - Ask who is harmed when it is abused or fails, and whether it can be undone.
    do_not: [praise the proposal, object to style]
  judge:
    display_name: {en: Judge, zh: 裁判}
    profile: You are impartial, and you choose.
    goal: Uphold real flaws, dismiss the rest, and say what to do.
    do_not: [say that both have a point, reward length or confidence]

phases:
  - {name: propose, kind: propose, speakers: proposer, stage: opening}
  - {name: revise, kind: answer, speakers: proposer}  # Nothing is due in the first round.
  - {name: oppose, kind: challenge, speakers: opponent}
  - name: rule
    kind: rule
    speakers: judge
    fields: &choice
      course: {ask: the one course of action to take, title: {en: What to do, zh: 行动选择}, starts: We should}
  # Only if the argument closed before the judge had its turn.
  - {name: verdict, kind: rule, speakers: judge, stage: closing, fields: *choice}
