# What 0.1.0's formats had where today's differ; null for nothing. The ids of its batch rows depend on these.
code-review:
  roles:
    security:
      do_not: [object to lines that the diff does not touch, object to formatting]
      procedure: null
    performance:
      do_not: [object to lines that the diff does not touch, object to formatting]
      procedure: null
    maintainability:
      do_not: [object to lines that the diff does not touch, object to formatting]
      procedure: null
  decisions: {approve: merge it as it is, reject: do not merge it}
  rounds: 1
  on_embedded: {rounds: null}
  html_as_source: null
council: {guards: null}
review:
  roles:
    correctness:
      do_not: [praise the proposal, object to wording]
      procedure: null
      sweep: null
    risk:
      do_not: [praise the proposal, object to wording]
      procedure: null
      sweep: null
    operations:
      profile: You look for flaws in delivery and upkeep.
      do_not: [praise the proposal, object to wording]
      procedure: null
      sweep: null
  decisions: {approve: it is sound as it stands, reject: no change can save it}
roundtable:
  roles:
    advocate: {procedure: null}
    implementer: {procedure: null}
  decisions: {reject: do not go ahead}
triad:
  roles:
    opponent:
      do_not: [praise the proposal, object to wording]
      procedure: null
  decisions: {reject: do not do it}
