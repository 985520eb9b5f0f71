"""The `thenar` command: parse, call one operation, print."""
