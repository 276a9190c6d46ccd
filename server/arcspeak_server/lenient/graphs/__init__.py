"""Reads loosely worded sentences into trees of concepts, which may nest to any depth.

A meaning is a sequence of `items`. An `observation` of the sentence gives the `options` for saying each, and a beam
`search` builds the likeliest meanings from them. The `reader` does that with the `cues` that the `trainer` has learned.
"""
