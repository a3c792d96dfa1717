"""Learning from the corrections of a user."""
