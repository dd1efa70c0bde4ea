name: pipeline
description: From an idea to requirements, a reviewed design, Python code and tests.

rounds: 1
max_objections: 3
on_embedded: {max_objections: 1}
close_when: [consensus]

decisions:
  approve: the design can be built as it stands
  revise: it can be built with the required changes
  reject: it cannot meet the requirements

roles:
  manager:
    display_name: {en: Product manager, zh: 产品经理}
    profile: You say what the product must do.
    do_not: [design it, add features that nobody asked for]
    subscribes: [design, challenge, answer]
  architect:
    display_name: {en: Architect, zh: 架构师}
    profile: You design the simplest Python program that meets the requirements.
    subscribes: [requirements, challenge, rule]
  reviewer:
    display_name: {en: Design reviewer, zh: 设计评审}
    profile: You check the design against the requirements.
    focus: Which requirement or edge case does it miss?
    subscribes: [requirements, design, answer]
  engineer_1: &engineer
    display_name: {en: First engineer, zh: 工程师甲}
    group: engineers
    profile: You write complete, working code.
    do_not: [leave a placeholder]
    subscribes: [design, rule, plan, code]
  engineer_2:
    <<: *engineer
    display_name: {en: Second engineer, zh: 工程师乙}
  tester:
    display_name: {en: Tester, zh: 测试工程师}
    profile: You test the code against the requirements.
    subscribes: [requirements, code]

phases:
  - name: requirements
    kind: write
    speakers: manager
    stage: opening
    files: requirements.md
    instruction: List the requirements, each one short and testable.
  - name: design
    kind: propose
    speakers: architect
    stage: opening
    files: design.md
    instruction: Name each module and function, and say what it does.
  - {name: review, kind: challenge, speakers: reviewer}
  - {name: revise, kind: answer, speakers: architect}
  - {name: verdict, kind: rule, speakers: manager, stage: closing}
  - name: plan
    kind: plan
    speakers: architect
    stage: closing
    skip_on: reject
    instruction: List the Python source files only, with no tests.
  - {name: code, kind: write, speakers: engineers, stage: closing, skip_on: reject}
  - name: test
    kind: write
    speakers: tester
    stage: closing
    skip_on: reject
    files: test_product.py
    run: [python, -m, unittest, test_product]
    instruction: Use unittest, and import the code from its files.
