"""The deadline, progress, and the pool of workers."""
