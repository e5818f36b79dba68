"""What a measure is, and how any measure scores batches and matrices and is evaluated."""
