"""Understand: tokens become a forest of derivations, and the forest becomes readings."""
