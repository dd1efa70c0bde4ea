# Worked examples that a small model sees as earlier turns. None may resemble a case in benchmarks/cases.
# All of them show how a decision is scored, and those with a fix are the bad ones. A change needs new thresholds.
- subject: A school trip
  quote: The bus has seat belts and a licensed driver.
- subject: A library catalogue
  quote: The search text is pasted straight into the SQL query.
  problem: The risk is that pasting text into the query allows injection, leading to stolen or destroyed data.
  fix: Use query parameters.
- subject: A library catalogue
  quote: The catalogue is slow, and readers have complained.
- subject: A new bakery
  quote: We will skip the hygiene permit, because it takes too long.
  problem: The risk is that trading without a permit is illegal, leading to fines and closure.
  fix: Get the permit before opening.
- subject: A school trip
  quote: Parents will hear of the cost after we have booked.
  problem: The risk is that parents cannot afford the surprise, leading to complaints and unpaid bills.
  fix: Agree the cost before booking.
- subject: A new bakery
  quote: If an oven breaks, we use the second one until it is repaired.
