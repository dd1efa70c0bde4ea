name: choice
description: Each named option has an advocate who attacks the others, and a judge weighs them in both orders.

rounds: 1
max_objections: 6
on_embedded: {max_objections: 2}

roles:
  framer:
    display_name: {en: Framer, zh: 标准制定者}
    profile: You set the terms of a decision before anyone argues it.
    do_not: [favour an option, say how any option fares]
  # One seat is made of this role for each option.
  advocate:
    display_name: {en: Advocate, zh: 倡导方}
    profile: You speak for one option, as an expert who has used them all.
    goal: Have the best form of your option considered, and the real costs of its rivals known.
    do_not: [claim what you know to be false, attack a rival for a flaw that your option shares]
  judge:
    display_name: {en: Judge, zh: 裁判}
    profile: You are impartial.
    goal: Choose the option that serves this case best, and be plain about what it costs.
    do_not: [reward length or confidence, favour what you read first or last, favour an option for being popular]

phases:
  - {name: criteria, kind: frame, speakers: framer, stage: opening}
  - {name: case, kind: plead, speakers: advocate, blind: true}
  - {name: answer, kind: defend, speakers: advocate, blind: true}
  - {name: verdict, kind: weigh, speakers: judge, stage: closing}
