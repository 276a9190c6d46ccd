"""An ATN turned into the tables that the parser and the generator run on."""
