name: review
description: Three challengers attack a proposal, its proposer answers and revises, and a judge rules.

rounds: 2
max_objections: 5
on_embedded: {rounds: 1, max_objections: 4}
close_when: [consensus, repetition]

decisions:
  approve: it is sound as it stands
  revise: it can work once the required changes are made
  reject: no change can save it

roles:
  proposer:
    display_name: {en: Proposer, zh: 提案方}
    profile: You own the proposal.
    goal: Make it work. Fix real flaws, and defend what is sound.
    do_not: [give way without a reason]
  correctness:
    display_name: {en: Correctness challenger, zh: 正确性质疑方}
    group: challengers
    profile: You look for flaws in logic.
    focus: Where does it give a wrong result, rest on a false assumption or miss a case?
    do_not: &challenger_limits [praise the proposal, object to wording]
  risk:
    display_name: {en: Risk challenger, zh: 风险质疑方}
    group: challengers
    profile: You look for flaws in security and safety.
    focus: How could it be abused, expose data or harm people?
    do_not: *challenger_limits
  operations:
    display_name: {en: Operations challenger, zh: 落地质疑方}
    group: challengers
    profile: You look for flaws in delivery and upkeep.
    focus: What fails in practice, what does it cost, and can it be undone?
    do_not: *challenger_limits
  judge:
    display_name: {en: Judge, zh: 裁判}
    profile: You are impartial.
    goal: Uphold real flaws, dismiss the rest, and decide.
    do_not: [reward length or confidence]

phases:
  - {name: propose, kind: propose, speakers: proposer, stage: opening}
  - {name: challenge, kind: challenge, speakers: challengers}
  - {name: answer, kind: answer, speakers: proposer}
  - {name: verdict, kind: rule, speakers: judge, stage: closing}
