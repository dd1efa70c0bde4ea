# In log odds of Yes, for the questions in prompts.yaml. docs/benchmarks.md names the cases on which they were set.
#   genre: above it, the text is reasoning, and else a plan. A diff is code
#   whole: below it, the text as a whole is in doubt. Without one, each passage is scored whatever the whole is like
#   part:  beyond it, a passage is flagged. It is 0 if none is given
HuggingFaceTB/SmolLM3-3B:
  genre: -1.0
  whole: {plan: 4.0, reasoning: 4.1, code: 1.0}
