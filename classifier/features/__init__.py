"""Word counts to weighted term vectors."""
