"""Documents: reading them, fitting them into a prompt, and checking quotes against them."""
