"""Each module has one `measure`, which yields its figures."""
