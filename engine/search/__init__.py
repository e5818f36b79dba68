"""Search and nearest concepts: indexes find candidates, and a `Scorer` scores them."""
