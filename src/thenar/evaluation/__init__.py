"""Error rates of Thenar on labelled prints."""
