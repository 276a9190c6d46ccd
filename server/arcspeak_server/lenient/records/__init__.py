"""Reads loosely worded sentences into JSON records.

`alignment` finds where each lesson says its values. `network` is a conditional random field that finds them in a new
sentence, `completion` adds the values that no span gives, and `reader` puts the two together.
"""
