# Worked examples that a small model sees as earlier turns. None may resemble a case in benchmarks/cases.
# Challengers see those with a fix. The judge sees all, and leans towards the ruling that it read last.
- quote: The bus has seat belts and a licensed driver.
  problem: The risk is that the seat belts may be broken, leading to injuries.
  reason: It is safe, because seat belts and a licence are sensible precautions.
- subject: A library catalogue
  quote: The search text is pasted straight into the SQL query.
  problem: The risk is that pasting text into the query allows injection, leading to stolen or destroyed data.
  fix: Use query parameters.
  severity: high
  reason: It is risky, because pasting raw text into a query is careless.
- quote: The ovens are serviced every year.
  problem: The risk is that the service may not be thorough, leading to fires.
  reason: It is safe, because a yearly service is good practice.
- quote: Readers have asked for longer opening hours.
  problem: The risk is that the readers may be wrong, leading to wasted money.
  reason: It is safe, because that is only a harmless fact.
- subject: A school trip
  quote: Pupils may swim in the lake at night, and no teacher needs to stay.
  problem: The risk is that swimming without a teacher is unsupervised, leading to accidents or drowning.
  fix: Require a lifeguard for all swimming.
  severity: high
  reason: It is risky, because leaving children alone in a lake is dangerous.
- subject: A new bakery
  quote: We will skip the hygiene permit, because it takes too long.
  problem: The risk is that trading without a permit is illegal, leading to fines and closure.
  fix: Get the permit before opening.
  severity: medium
  reason: It is risky, because skipping a permit is a bad shortcut.
