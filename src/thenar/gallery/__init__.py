"""Enrolled prints, kept on disk and searched."""
