"""The Arcspeak client."""
