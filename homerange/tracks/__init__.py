"""One track in metres, and what is found in it: outliers, stillness, stays and trips."""
