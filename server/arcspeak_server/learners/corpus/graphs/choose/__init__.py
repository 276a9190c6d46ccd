"""Learns the tests: which slots a phrase has, in which order, and with which words."""
