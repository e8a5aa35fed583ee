"""Judging on a Dask cluster. It needs the `cluster` extra, so nothing else imports it early."""
