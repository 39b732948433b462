# Copy to .github/workflows/. Replace OWNER with the account that hosts the suite and REF with a release's tag or a
# commit, and name your own manifests.
name: vCon conformance

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        adapter: [library, service]
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      # Build or install your implementation here.
      - uses: OWNER/vcon-conformance@REF
        with:
          adapter: vcon/${{ matrix.adapter }}.toml
          shard: ${{ matrix.shard }}/3
      - uses: actions/upload-artifact@v4
        with:
          name: part-${{ matrix.adapter }}-${{ matrix.shard }}
          path: vcon-results/results.jsonl
          if-no-files-found: error

  verdict:
    needs: shard
    # A skipped job would count as a pass for branch protection.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - name: Stop if a shard did not finish
        if: needs.shard.result != 'success'
        run: exit 1
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: actions/download-artifact@v5
        with:
          pattern: part-*
          path: parts
      - uses: OWNER/vcon-conformance@REF
        with:
          merge: parts
          baseline: vcon/baseline.json
          arguments: --fail-on-stale
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: vcon-results
          path: vcon-results
