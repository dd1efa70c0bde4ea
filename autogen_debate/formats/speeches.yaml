# Worked speeches that a small debater sees as earlier turns. Each goes on from "It is a good idea, because" or the like.
# None may resemble a motion in benchmarks/sides_run.py.
- motion: Shops should be closed on Sundays.
  for:
    case: shop workers get one day that they can count on spending with their families. Small shops no longer have to match the hours of big chains.
    rebuttal: shoppers can buy the same things on six other days. A shared day of rest is worth more than a little convenience.
  against:
    case: people who work all week need the weekend to do their shopping. Students would also lose the Sunday jobs that they depend on.
    rebuttal: a rota gives workers a day off just as well. Closing the shops only hands their trade to online stores.
- motion: Museums should charge for entry.
  for:
    case: tickets pay for the care of collections that are now decaying. Tourists would bear much of the cost in place of local taxpayers.
    rebuttal: poor families can be given free passes. Without ticket money, there will soon be less for anyone to see.
  against:
    case: entry fees keep poor families away from their own heritage. Fewer visitors also spend less in the town around.
    rebuttal: tickets cover only a small share of a museum's costs. Donations bring in money without turning anyone away.
