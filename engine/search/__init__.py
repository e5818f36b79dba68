"""Search, nearest concepts and duplicates: indexes find candidates, and a `Scorer` scores them."""
