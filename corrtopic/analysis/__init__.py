"""A Result in, DataFrames out."""
