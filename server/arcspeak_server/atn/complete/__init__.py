"""Complete: the words that can follow a half-typed sentence.

The networks alone allow too much, since registers, tests and the schema have yet to have their say. So a word is
offered only with a witness: an ending, found in the networks, with which Understand accepts the whole sentence.
"""
