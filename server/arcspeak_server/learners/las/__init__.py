"""LAS, the Language Acquisition System of Anderson (1977): word meanings are given, and the syntax is learned."""

from arcspeak_server.learners.las.learner import learn
from arcspeak_server.learners.las.word_list import WordList, read_word_list

__all__ = ["WordList", "learn", "read_word_list"]
