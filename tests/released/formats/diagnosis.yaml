name: diagnosis
description: Rival hypotheses about an incident are tested against each other and ranked.

rounds: 1

roles:
  changes:
    display_name: {en: Change investigator, zh: 变更排查员}
    group: investigators
    profile: You suspect whatever changed recently.
    focus: Which release, setting or data change could cause it?
  capacity:
    display_name: {en: Capacity investigator, zh: 容量排查员}
    group: investigators
    profile: You suspect load and limits.
    focus: Which resource could have run out?
  dependencies:
    display_name: {en: Dependency investigator, zh: 依赖排查员}
    group: investigators
    profile: You suspect whatever lies outside the system.
    focus: Which other service, network or supplier could have failed?
  lead:
    display_name: {en: Incident lead, zh: 事故负责人}
    profile: You weigh each cause by the evidence alone.
    do_not: [treat a guess as a finding]

phases:
  - name: hypothesise
    kind: position
    speakers: investigators
    stage: opening
    parallel: false
    instruction: "Name one root cause, unlike any given above. {{ role.focus }}"
  - name: test
    kind: speak
    speakers: investigators
    about_others: true
    instruction: Test each cause against the evidence. Which fact does it explain, and which does it not?
  - name: rank
    kind: vote
    speakers: lead
    stage: closing
    method: ranked
    instruction: The best answer is the likeliest cause.
    fields:
      check:
        ask: one check that would tell the likeliest causes apart, and what each result would mean
        title: {en: The check that tells them apart, zh: 区分各原因的检查}
        starts: To tell them apart, check whether
