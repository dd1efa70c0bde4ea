# In log odds of Yes, for the questions in prompts.yaml. docs/benchmarks.md names the cases on which they were set.
#   genre: above it, the text is reasoning, and else a plan. With null it is always a plan. A diff is code
#   whole: below it, the text as a whole is in doubt. Without one, each passage is scored whatever the whole is like
#   part:  beyond it, a passage is flagged. It is 0 if none is given
#   working: without it, the model never works a problem out for itself
#     problem: above it, the question can be solved as it stands
#     answer:  another answer adds this much doubt to the whole, and the same answer takes as much away
HuggingFaceTB/SmolLM3-3B:
  genre: -2.0
  whole: {plan: 4.0, reasoning: 4.1, code: 1.0}
  working: {problem: 2.5, answer: 2.0}
HuggingFaceTB/SmolLM2-1.7B-Instruct:  # Its scores of a whole text tell neither its kind nor its soundness.
  genre: null
  part: {plan: 0.5}
