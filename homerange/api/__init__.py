"""The Python face of the pipeline: GeoDataFrames in and out."""
