"""What a study gives, as plain data: a result for each group, and a record of the run."""
