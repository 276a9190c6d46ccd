"""Synner (Orgren 1979): learns an ATN from sentences and Conceptual Dependency events, one small step at a time."""

from arcspeak_server.learners.synner.learner import FORCED, learn

__all__ = ["FORCED", "learn"]
