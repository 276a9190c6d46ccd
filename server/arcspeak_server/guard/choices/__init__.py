"""The guard for the default learner, whose grammars know which of their choices the lessons leave open."""
