"""Guards that keep a debate honest. Each leaves an event when it steps in."""
