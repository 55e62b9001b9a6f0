"""From a column of text to numbers, labels and times."""
