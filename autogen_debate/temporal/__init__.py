"""Debates as Temporal workflows."""
