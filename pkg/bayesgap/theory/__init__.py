"""Bounds and predicted rates, as plain functions."""
