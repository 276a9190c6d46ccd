"""Reads a sentence that is a few slips away from the grammar, by finding the cheapest edits that make it parse."""
