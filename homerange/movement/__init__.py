"""Movement models on arrays: likelihood, fitting, bandwidth, variogram and simulation."""
