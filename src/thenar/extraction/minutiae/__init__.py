"""From ridges to minutiae."""
