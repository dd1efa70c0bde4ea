"""Many debates from one file."""
