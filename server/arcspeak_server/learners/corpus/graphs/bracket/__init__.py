"""Turns aligned lessons into phrases whose words stand in named slots."""
