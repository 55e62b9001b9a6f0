"""Maps and charts, drawn with matplotlib."""
