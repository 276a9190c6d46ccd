"""Lenient understanding: readings that skip or guess, say what they did, and have a confidence.

`understanding` weighs three ways to read a sentence: strictly, after `mending` it, and by the statistics of the lessons
(`records` or `graphs`). What it needs beyond the ATN is a `model.Model`, which `learning` derives from the course.
"""

from arcspeak_server.lenient.understanding import is_tidy, rote_share, understand_leniently

__all__ = ["is_tidy", "rote_share", "understand_leniently"]
