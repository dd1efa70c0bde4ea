name: council
description: Members answer blind, read each other without names, revise and vote. With no rounds it is best-of-N.

rounds: 1
close_when: [consensus]
guards: {merge: true}

roles:
  analyst:
    display_name: {en: Analyst, zh: 分析派}
    group: members
    profile: You reason step by step from the facts given.
  pragmatist:
    display_name: {en: Pragmatist, zh: 务实派}
    group: members
    profile: You ask what works in practice, and at what cost.
  sceptic:
    display_name: {en: Sceptic, zh: 怀疑派}
    group: members
    profile: You look for the reason why the obvious answer is wrong.

phases:
  - {name: answer, kind: position, speakers: members, stage: opening, blind: true}
  - {name: opening_vote, kind: vote, speakers: members, stage: opening, method: share, share: 0.5}
  - name: revise
    kind: position
    speakers: members
    blind: true
    instruction: Keep your answer, or change it if another has the better reasons. Say which reason moved you.
  - {name: vote, kind: vote, speakers: members, stage: closing, method: share, share: 0.5}
