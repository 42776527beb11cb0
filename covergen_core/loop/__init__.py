"""Generate, gate and repair."""
