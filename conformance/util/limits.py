"""The stated limits on input. docs/limits.md gives the reasons."""

MIB = 1024 * 1024

# One document, after inflation.
DOCUMENT_BYTES = 256 * MIB
BLANK_LINES = 100_000
# Signatures and encryptions around one vCon, and the signers or recipients of each.
LAYERS = 16
SIGNATURES = 32
RECIPIENTS = 256
CERTIFICATES = 16
# One zip archive. It can inflate to DOCUMENT_BYTES and this many times its own size.
ARCHIVE_MEMBERS = 100_000
ARCHIVE_LIST_BYTES = 32 * MIB
ARCHIVE_INFLATION = 100
# One external file fetched over HTTPS.
FETCH_BYTES = 2048 * MIB
FETCH_SECONDS = 60.0
FETCH_REDIRECTS = 5
FETCH_REPEATS = 4
# What GitHub's code scanning takes in one upload, and in one result.
SARIF_RESULTS = 25_000
SARIF_GZIP_BYTES = 10_000_000
SARIF_LOCATIONS = 1_000
# These two are fixed by the JSON parser.
NESTING = 200
INTEGER_DIGITS = 4300
TOO_DEEP = f"nested deeper than the limit of {NESTING} levels"
# One call of an implementation, unless the user says otherwise, and one answer.
CALL_SECONDS = 10.0
ADAPTER_OUTPUT_BYTES = 64 * MIB
FLOODED = f"its output passed the limit of {ADAPTER_OUTPUT_BYTES // MIB} MiB"
# What `listen` takes at once, and how long it waits for the next byte.
CONNECTIONS = 200
HELD_BYTES = 2 * DOCUMENT_BYTES
HEADER_BYTES = 64 * 1024
IDLE_SECONDS = 30.0
# The kinds of fault that `listen` tells apart by their place, and the example that it keeps of each.
FAULT_KINDS = 500
EXAMPLE_BYTES = 64 * 1024
# One file of changes, or the file of one extension.
TOML_BYTES = MIB
CHANGES = 500
# One file with a schema of an extension, and that schema with every `$ref` written out.
SCHEMA_BYTES = MIB
SUBSCHEMAS = 10_000
SCHEMA_NESTING = 60
DRAWING_SECONDS = 120.0
# How many workers a run uses by default, and so how many copies of an implementation. Each holds the large vectors.
COPIES = 8
