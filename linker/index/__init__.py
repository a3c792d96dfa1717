"""The memory-mapped arrays that linking reads."""
