"""The guard for ATNs without tests, as `las` and `synner` write them.

Such a grammar keeps no doubts of its own. So the guard finds them in derivations, as facts that no lesson shows
together, and repairs a no by forbidding some.
"""
