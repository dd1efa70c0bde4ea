"""Scenarios: roles, phases and limits as data."""
