"""Files and frames to tables, and tables to fixes. Animals and players share all of it."""
