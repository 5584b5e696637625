"""The rules of crokinole."""
