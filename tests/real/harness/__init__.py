"""Real ROCm installs in throw-away overlays, and the means to question them."""
