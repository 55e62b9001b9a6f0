"""Which rows are left out, and why."""
