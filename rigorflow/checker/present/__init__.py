"""The command line and the JSON results. No rule imports them."""
