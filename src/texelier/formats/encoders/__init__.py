"""Block encoders written as fields: compiled to vector code, free of the GIL, and the same on every CPU."""
