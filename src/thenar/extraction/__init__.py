"""From an image to a template. `pipeline` shows every stage."""
