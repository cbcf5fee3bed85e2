"""What an index holds: its metadata, mappings and documents."""
