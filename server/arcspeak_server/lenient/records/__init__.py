"""Reads loosely worded sentences into JSON records.

To learn, the `trainer` has `alignment` find where each lesson says its values, and takes stock of their `labels`.
To read, a conditional random field (`crf`) finds values in a sentence's `lattices`, `completion` adds those that no
words give, and the `reader` puts the two together.

The *tag* is the key, such as `intent`, that says what kind of record it is. Where a function takes a `tag` beside a
sentence, that is the key's value, as JSON.
"""
