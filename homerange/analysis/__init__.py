"""What is done with finished ranges: overlap, populations, places and sufficiency."""
