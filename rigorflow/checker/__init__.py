"""The trusted checker. It uses the standard library alone, and computes with integers and rationals alone."""
