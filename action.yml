name: vCon conformance
description: Test vCon implementations against the IETF drafts, or merge the parts of such a run.
branding:
  icon: check-circle
  color: green

inputs:
  adapter:
    description: Manifests or built-in adapter names, one a line. Give this or `merge`.
  merge:
    description: A folder whose subfolders are the parts to merge.
  draft:
    description: Drafts, one a line. By default, those that each adapter claims.
  shard:
    description: A part such as 2/4. Its gaps do not fail the step, since the merge gives the verdict.
  baseline:
    description: A file of known gaps.
  arguments:
    description: Further arguments of `run`, one a line.
  out:
    description: The folder for the result log and summary.json.
    default: vcon-results
  python:
    description: The Python (3.11 or later) that the suite is installed in.
    default: python

outputs:
  status:
    description: The command's exit status. 0 conforms or meets the baseline, 1 does not, 2 set-up fault.
    value: ${{ steps.suite.outputs.status }}

runs:
  using: composite
  steps:
    - name: Install the suite
      shell: bash
      env:
        VCON_PYTHON: ${{ inputs.python }}
      run: '"$VCON_PYTHON" -m pip install --quiet "$GITHUB_ACTION_PATH"'

    - name: Run the suite
      id: suite
      shell: bash
      # Inputs reach the script as variables, so that none is ever read as shell text.
      env:
        VCON_ADAPTER: ${{ inputs.adapter }}
        VCON_MERGE: ${{ inputs.merge }}
        VCON_DRAFT: ${{ inputs.draft }}
        VCON_SHARD: ${{ inputs.shard }}
        VCON_BASELINE: ${{ inputs.baseline }}
        VCON_ARGUMENTS: ${{ inputs.arguments }}
        VCON_OUT: ${{ inputs.out }}
        VCON_PYTHON: ${{ inputs.python }}
      run: |
        # -P keeps a folder named conformance in the user's project from shadowing the suite.
        suite=("$VCON_PYTHON" -P -m conformance)
        baseline=${VCON_BASELINE:+--baseline=$VCON_BASELINE}
        add_lines() {
          while read -r line; do
            if [[ -n ${line%$'\r'} ]]; then arguments+=("$1${line%$'\r'}"); fi
          done <<< "$2"
        }

        if [[ -n $VCON_ADAPTER && -z $VCON_MERGE ]]; then
          arguments=(run "--out=$VCON_OUT" ${baseline:+"$baseline"})
          add_lines --draft= "$VCON_DRAFT"
          add_lines --shard= "$VCON_SHARD"
          add_lines "" "$VCON_ARGUMENTS"
          arguments+=(--)
          add_lines "" "$VCON_ADAPTER"
        elif [[ -n $VCON_MERGE && -z $VCON_ADAPTER$VCON_DRAFT$VCON_SHARD$VCON_ARGUMENTS ]]; then
          arguments=(merge "--out=$VCON_OUT" ${baseline:+"$baseline"} -- "$VCON_MERGE"/*/)
        else
          echo "::error::Give either adapter or merge. Only adapter goes with draft, shard and arguments."
          echo status=2 >> "$GITHUB_OUTPUT"
          exit 2
        fi

        # What an implementation says must not be taken for a workflow command.
        token=$("$VCON_PYTHON" -P -c 'import secrets; print(secrets.token_hex())')
        echo "::stop-commands::$token"
        status=0
        "${suite[@]}" "${arguments[@]}" 2>&1 || status=$?
        echo "::$token::"

        # Python also exits with 1 when it cannot start the suite, and then there is no summary.
        if [[ $status == 1 && ! -f $VCON_OUT/summary.json ]]; then status=2; fi
        echo "status=$status" >> "$GITHUB_OUTPUT"
        if (( status > 1 )); then exit "$status"; fi
        if [[ -n $VCON_SHARD ]]; then exit 0; fi
        "${suite[@]}" report --format=markdown ${baseline:+"$baseline"} -- "$VCON_OUT" >> "$GITHUB_STEP_SUMMARY"
        exit "$status"
