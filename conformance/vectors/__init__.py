"""Sets of test vectors: their manifest, loading, selection and export."""
