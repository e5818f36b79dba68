"""Whether a text states, denies or doubts what it names, or says it of someone else."""
