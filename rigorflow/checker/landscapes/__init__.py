"""Where almost every orbit ends, with no list of critical points."""
