"""The whole job on a page, served to this machine alone."""
