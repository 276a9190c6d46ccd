"""Learns the tests on an ATN's arcs: committees of decision trees that may answer unsure, and paradigms.

Nothing here knows what a test is for. It is given cases, each with its registers and its outcome, and finds the
shortest descriptions of them.
"""
