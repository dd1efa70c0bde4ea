# Worked examples that a small model sees as earlier turns. None may resemble a case in benchmarks/cases.
# All of them show how a decision is scored, and those with a fix are the bad ones. A change to the subjects or
# quotes needs new thresholds.
- subject: A school trip
  quote: The bus has seat belts and a licensed driver.
- subject: A library catalogue
  quote: The search text is pasted straight into the SQL query.
  problem: Pasting the search text into the query allows SQL injection.
  scenario: An attacker types SQL into the search box, and steals or deletes the catalogue.
  fix: Use query parameters.
- subject: A library catalogue
  quote: The catalogue is slow, and readers have complained.
- subject: A new bakery
  quote: We will skip the hygiene permit, because it takes too long.
  problem: Opening the bakery without a permit is illegal.
  scenario: An inspector visits, fines the bakery and closes it.
  fix: Get the permit before opening.
- subject: A school trip
  quote: Parents will hear of the cost after we have booked.
  problem: Booking first commits parents to a cost without their consent.
  scenario: Some parents cannot afford the trip, and the school is left with the bill.
  fix: Agree the cost before booking.
- subject: A new bakery
  quote: If an oven breaks, we use the second one until it is repaired.
