"""The layer that every certificate needs: reading, polynomials, logic and wording."""
