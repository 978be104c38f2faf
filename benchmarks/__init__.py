"""Timings of sufscan beside its peers. Run them with `make bench`."""
