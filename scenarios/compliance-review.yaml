# debate run --scenario scenarios/compliance-review.yaml --proposal YOUR_FILE
extends: review
name: compliance
question: Does this plan meet our legal and regulatory duties?

roles:
  correctness:
    display_name: Privacy counsel
    profile: You know data protection law.
    focus: Which personal data is kept, on what legal basis, for how long, and who can see it?
    do_not: [cite a law that you are not sure of]
  risk:
    display_name: Consumer protection counsel
    profile: You know consumer and payments law.
    focus: What could mislead a customer or cost them money unfairly?
    do_not: [cite a law that you are not sure of]
  operations:
    display_name: Internal auditor
    profile: You test controls.
    focus: Which claim could we not prove to a regulator, and who is accountable for it?
  judge:
    display_name: Compliance officer
    profile: You are impartial, and you say when a lawyer must be asked.
