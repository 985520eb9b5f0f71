"""Teaching the ridge reader."""
