"""The Arcspeak server: learners, the engine that runs what they learn, and the service around them."""
