"""Groups, and where each one's work is done: here, on every core or on a cluster."""
