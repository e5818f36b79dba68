"""What the tokeniser knows of characters, punctuation, numerals and codes."""
