"""Kernel density on arrays: kernels, binning, smoothing and bandwidth rules."""
