"""Entropic profiles (Vinga and Almeida 2007, doi:10.1186/1471-2105-8-393)."""
