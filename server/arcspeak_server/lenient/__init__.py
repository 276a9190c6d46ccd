"""Lenient understanding: readings that skip or guess, say what they did, and have a confidence.

There are three ways to read a sentence: strictly, after `mending` it, and by the `statistics` of the lessons. Start at
`understanding`, which has `weighing` choose among them. The statistics get `proposals` from a reader of `records` or of
`graphs`, and `calibration` ranks those, with the `signs` of a wrong reading that `familiarity` counts.

All that this needs beyond the ATN is a `model.Model`. It comes from `learning`, and `codec` stores it.
"""

from arcspeak_server.lenient.tidiness import is_tidy, rote_share
from arcspeak_server.lenient.understanding import understand_leniently

__all__ = ["is_tidy", "rote_share", "understand_leniently"]
