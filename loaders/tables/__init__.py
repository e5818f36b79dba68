"""Tables as people save them, and the lists and pairs that they hold."""
