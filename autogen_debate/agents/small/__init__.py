"""What a small model gets in place of the usual handlers. docs/embedded.md has the reasons."""
