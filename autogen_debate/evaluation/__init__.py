"""Whether a debate is worth its cost, on cases with known results."""
