"""From what a user names as SYSTEM, built in or their own, to a problem."""
