name: code-review
description: Three reviewers challenge a diff, the author's advocate answers, and a lead rules.

rounds: 2
max_objections: 5
on_embedded: {rounds: 1, max_objections: 2}
close_when: [consensus, repetition]
on_empty: approve
html_as_source: true

decisions:
  approve: merge it, since what remains is minor
  revise: merge it once the required changes are made
  reject: do not merge it, because the change is not needed or something simpler serves

roles:
  security:
    display_name: {en: Security reviewer, zh: 安全评审}
    group: reviewers
    profile: You review code for security.
    focus: Which line lets an attacker inject, read or break something?
    procedure:
      - Follow each value that comes from outside to where the changed code uses it, in a query, a path, a command or a page.
      - Check who may reach each changed path, and each check that the change removes or reorders.
      - Look for secrets and personal data in what it stores, logs or returns.
    do_not: &reviewer_limits [object to flaws that the change neither brings in nor worsens, object to formatting]
  performance:
    display_name: {en: Performance reviewer, zh: 性能评审}
    group: reviewers
    profile: You review code for speed and use of resources.
    focus: Which line is slow, unbounded or wasteful under load?
    procedure:
      - Run the changed code on an input a thousand times the usual size, counting its loops, queries and allocations.
      - Follow each file, lock and connection to its release, on the paths that fail too.
      - Run it twice at once.
    do_not: *reviewer_limits
  maintainability:
    display_name: {en: Maintainability reviewer, zh: 可维护性评审}
    group: reviewers
    profile: You review code for correctness and upkeep.
    focus: Which line is wrong, hides an error or will be hard to change?
    procedure:
      - Work out what the change is for. Does it do that, and would something simpler?
      - Trace each changed function line by line on concrete inputs, the ordinary, the empty, those at a boundary and those that fail.
      - Check what the removed lines did, and whether anything still does it.
      - Check the callers of whatever changed its signature, result or errors, and set the code against its tests and comments.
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
