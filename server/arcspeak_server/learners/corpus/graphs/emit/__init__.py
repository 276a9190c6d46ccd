"""Writes what was learned as an ATN. It infers nothing."""
