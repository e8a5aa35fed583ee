"""A criterion that a pytest or unittest suite decides."""
