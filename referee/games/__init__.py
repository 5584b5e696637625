"""The games that the referee knows. Each joins a surface, its pieces and its rules."""
