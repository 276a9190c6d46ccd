"""Learns the cues with which lenient understanding reads noisy human text, where the networks alone fall short."""

from arcspeak_server.learners.cues.learner import learn_cues

__all__ = ["learn_cues"]
