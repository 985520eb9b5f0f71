"""From an image at 500 ppi to its ridges."""
