"""The result of each command, rebuilt from the checked facts."""
