"""Word counts against a Markov model, as in R'MES (Schbath and Hoebeke)."""
