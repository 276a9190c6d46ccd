"""Reads loosely worded sentences into trees of concepts, which may nest to any depth.

A meaning is a sequence of `items`. The sentence's `evidence` gives the `options` for saying each, and a beam `search`
builds the likeliest meanings from them.
"""
