"""Peculiar compositions (Ikeda, Maruyama and Kuhara 2013, doi:10.5220/0004241203080311)."""
