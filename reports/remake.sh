#!/usr/bin/env bash
# Measures the real implementations again and rewrites reports/current/. README.md here says what has to be installed.
set -euo pipefail
cd "$(dirname "$0")"

libraries=(vcon-lib vcon-lib-0.9.6 vcon-lib-0.3.10 python-vcon pydantic-vcon vcon-js go-vcon rust-vcon)
servers=(py-vcon-server conserver conserver-chain vcon-mcp vcon-mcp-stdio)

# Status 1 is a verdict.
suite() { vcon-conformance "$@" >/dev/null || [ $? -eq 1 ]; }

# This one is mostly waiting, so it runs beside the others.
suite run rust-vcon-server --out runs/rust-vcon-server &
for name in "${libraries[@]}" go-vcon-cli "${servers[@]}"; do
    suite run "$name" --out "runs/$name"
done
# It takes a second to start, and its reading is the library's.
suite run python-vcon-cli --draft 0.0.2 --operation sign --operation encrypt --operation migrate --out runs/python-vcon-cli
suite interop reference "${libraries[@]}" --out runs/interop
wait $!

mkdir -p current
runs=("${libraries[@]}" go-vcon-cli "${servers[@]}" rust-vcon-server)
vcon-conformance report "${runs[@]/#/runs/}" runs/python-vcon-cli --output runs/matrix.md
# A filtered run shows no feature to be safe to send, so the page leaves it out.
# Some messages name a file by its path in this checkout.
vcon-conformance report "${runs[@]/#/runs/}" --format html | sed "s#$(dirname "$PWD")##g" >current/matrix.html
sed '/^This is self-assessed/q' runs/matrix.md >current/matrix.md
{ printf '# Harmful gaps\n\nThe counts include the gaps of the harm leniency, which only matrix.html lists.\n'
  sed '1,/^This is self-assessed/d; /, leniency | /d' runs/matrix.md; } >current/gaps.md
sed '/^## Relay/,$d' runs/interop/interop.md >current/interop.md
