"""Plotly figures, word clouds and the HTML report: DataFrames in, pictures out."""
