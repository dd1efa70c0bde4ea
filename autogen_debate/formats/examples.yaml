# Worked examples that a small model sees as earlier turns. None may resemble a case in benchmarks/cases.
- subject: A library catalogue
  quote: The search text is pasted straight into the SQL query.
  problem: Pasting the text into the query allows injection, so an attacker could read or destroy the database.
  fix: Use query parameters.
  severity: high
- subject: A school trip
  quote: Pupils may swim in the lake at night, and no teacher needs to stay.
  problem: With no teacher at the lake the swimming is unsupervised, so a pupil could drown.
  fix: Require a lifeguard for all swimming.
  severity: high
- subject: A new bakery
  quote: We will skip the hygiene permit, because it takes too long.
  problem: Trading without a permit is illegal, so the bakery could be fined and closed.
  fix: Get the permit before opening.
  severity: medium
