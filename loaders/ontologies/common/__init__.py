"""What every format shares: above all the `Collector` that its reader fills."""
