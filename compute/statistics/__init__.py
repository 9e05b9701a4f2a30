"""Validations and statistics over alignment scores."""
