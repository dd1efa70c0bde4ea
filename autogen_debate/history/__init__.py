"""What stored debates have to say together: comparisons, measures and training data."""
