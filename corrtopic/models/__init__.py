"""Estimators and their numba kernels."""
