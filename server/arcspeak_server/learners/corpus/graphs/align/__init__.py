"""Finds which words of each lesson belong to which node of its meaning."""
