"""What every app shares and that knows nothing of the product's models."""
