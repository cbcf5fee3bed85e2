"""The work behind each method of `Archive` that writes or reads the whole archive."""
