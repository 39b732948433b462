- id: vcon-validate
  name: validate vCons
  description: Check vCon files against the IETF drafts.
  entry: vcon-conformance validate
  language: python
  files: (?i)\.vcon(\.json|\.jsonl)?(\.gz)?$
  # pre-commit starts one process, since the command spreads many files over the cores by itself.
  require_serial: true
