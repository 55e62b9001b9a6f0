"""Group the fixes, project them, and run each group wherever there is room."""
