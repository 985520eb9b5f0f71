"""A second thin front on the operations, over HTTP."""
