"""A camera referee for Kikkeren and crokinole."""
