"""Writes a results folder, and opens one."""
