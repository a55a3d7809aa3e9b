"""How messages travel between processes: the bus, its keys, and reliable links over it."""
