"""The seats: what each is asked, what it is shown, and how its reply becomes a turn."""
