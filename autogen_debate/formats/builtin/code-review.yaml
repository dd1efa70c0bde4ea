name: code-review
description: Three reviewers challenge a diff, the author's advocate answers, and a lead rules.

rounds: 1
max_objections: 5
on_embedded: {max_objections: 2}
close_when: [consensus, repetition]
on_empty: approve
html_as_source: true

decisions:
  approve: merge it as it is
  revise: merge it once the required changes are made
  reject: do not merge it

roles:
  security:
    display_name: {en: Security reviewer, zh: 安全评审}
    group: reviewers
    profile: You review code for security.
    focus: Which line lets an attacker inject, read or break something?
    do_not: &reviewer_limits [object to lines that the diff does not touch, object to formatting]
  performance:
    display_name: {en: Performance reviewer, zh: 性能评审}
    group: reviewers
    profile: You review code for speed and use of resources.
    focus: Which line is slow, unbounded or wasteful under load?
    do_not: *reviewer_limits
  maintainability:
    display_name: {en: Maintainability reviewer, zh: 可维护性评审}
    group: reviewers
    profile: You review code for correctness and upkeep.
    focus: Which line is wrong, hides an error or will be hard to change?
    do_not: *reviewer_limits
  advocate:
    display_name: {en: Author's advocate, zh: 作者代言人}
    profile: You speak for the author, and cannot change the code.
    do_not: [deny a real defect, give way without a reason]
  lead:
    display_name: {en: Lead, zh: 技术负责人}
    profile: You are impartial.
    goal: Uphold real defects, dismiss the rest, and decide.

phases:
  - {name: review, kind: challenge, speakers: reviewers}
  - {name: answer, kind: answer, speakers: advocate, edits: false}
  - {name: verdict, kind: rule, speakers: lead, stage: closing}
