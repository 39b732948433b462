#!/usr/bin/env bash
# Measures the real implementations again and rewrites reports/current/. README.md here says what has to be installed.
set -euo pipefail
cd "$(dirname "$0")"

libraries=(vcon-lib vcon-lib-0.9.6 vcon-lib-0.3.10 python-vcon pydantic-vcon vcon-js go-vcon rust-vcon)
servers=(py-vcon-server conserver conserver-chain vcon-mcp vcon-mcp-stdio rust-vcon-server)

# Status 1 is a verdict.
suite() { vcon-conformance "$@" >/dev/null || [ $? -eq 1 ]; }

for name in "${libraries[@]}" go-vcon-cli "${servers[@]}"; do
    suite run "$name" --out "runs/$name"
done
# It takes a second to start, and its reading is the library's.
suite run python-vcon-cli --draft 0.0.2 --operation sign --operation encrypt --operation migrate --out runs/python-vcon-cli
suite interop reference "${libraries[@]}" --out runs/interop

mkdir -p current
runs=("${libraries[@]}" python-vcon-cli go-vcon-cli "${servers[@]}")
vcon-conformance report "${runs[@]/#/runs/}" --output runs/matrix.md
vcon-conformance report "${runs[@]/#/runs/}" --output runs/matrix.html
sed '/^This is self-assessed/q' runs/matrix.md >current/matrix.md
sed '/^## Relay/,$d' runs/interop/interop.md >current/interop.md
