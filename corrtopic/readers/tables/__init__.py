"""Files of rows and columns, and how their columns are recognised."""
