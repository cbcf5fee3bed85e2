"""Text to words: the alphabet, markup and the scanner."""
