"""Speak: a meaning becomes a plan of what to say in which order, and the plan becomes sentences."""
