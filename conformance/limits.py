"""The stated limits on input. docs/limits.md gives the reasons."""

MIB = 1024 * 1024

# One document, after inflation.
DOCUMENT_BYTES = 512 * MIB
# Fixed by the JSON parser.
NESTING = 200
INTEGER_DIGITS = 4300
# One answer of an implementation.
ADAPTER_OUTPUT_BYTES = 64 * MIB
FLOODED = f"its output passed the limit of {ADAPTER_OUTPUT_BYTES // MIB} MiB"
