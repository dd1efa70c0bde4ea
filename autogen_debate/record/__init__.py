"""What happened in a debate, and what follows from it. Nothing here imports AutoGen."""
