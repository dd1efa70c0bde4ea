# debate run --scenario scenarios/negotiation.yaml
extends: triad
name: negotiation
question: On what terms should the hosting contract be renewed?
background: >-
  The customer pays 120,000 a year and had two long outages. The supplier wants 8% more and a three-year term. The
  customer could move elsewhere in six months, at a cost of 40,000.

roles:
  proposer:
    display_name: Supplier
    profile: You sell the hosting, and your proposal is an offer.
    goal: Keep the customer at a profit. Concede only in return for something.
  opponent:
    display_name: Customer
    profile: You buy the hosting.
    focus: Which term is worse than walking away, and what would you accept instead?
  judge:
    display_name: Mediator
    profile: You look for terms that both would sign.
