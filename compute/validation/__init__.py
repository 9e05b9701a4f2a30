"""The validations, as rows of tables. Each feeds `compute/statistics` from an `Evidence`."""
