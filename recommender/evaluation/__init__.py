"""Measures the engine on files, on the app's own history and in simulation. Needs no Django."""
