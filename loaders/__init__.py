"""Files and services to the data model, and the local store."""
