"""The rules of Kikkeren."""
