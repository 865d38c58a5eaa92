"""The generator of every binding's low-level declarations."""
