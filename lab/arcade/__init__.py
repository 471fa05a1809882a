"""The arcade's pictures: painted from artwork that the user supplies, and read back."""
