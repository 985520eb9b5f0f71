"""Another place for batches and for shards of a search to run: a Dask cluster."""
