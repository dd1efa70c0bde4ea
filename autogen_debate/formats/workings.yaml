# What a small model sees as an earlier turn before it works a problem out. It keeps the steps short.
- question: >-
    A tank holds 600 litres and is a third full. A pump adds 25 litres a minute, while a leak loses 5. How many minutes
    does the tank take to fill?
  steps:
    - The tank now holds 600 / 3 = 200 litres.
    - So it still needs 600 - 200 = 400 litres.
    - Each minute it gains 25 - 5 = 20 litres.
    - So it fills in 400 / 20 = 20 minutes.
  answer: "20"
