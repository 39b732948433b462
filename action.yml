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
    description: Further arguments of `run` or `merge`, one a line, such as `--timeout=20` or `--fail-on-stale`.
  out:
    description: The folder for the result log, summary.json and junit.xml.
    default: vcon-results
  allure:
    description: A folder to write Allure results to.
  python:
    description: The job's Python, in which shims run unless their manifest names an environment.
    default: python
  checkout-python:
    description: An interpreter or virtual environment that has your checkout, to test in place of a manifest's pins.
  plug-ins:
    description: Packages that add adapters or extensions to the suite, one a line, as pip takes them.

outputs:
  status:
    description: The command's exit status. 0 conforms or meets the baseline, 1 does not, 2 set-up fault.
    value: ${{ steps.suite.outputs.status }}

runs:
  using: composite
  steps:
    - name: Install the suite in an environment of its own
      id: install
      shell: bash
      env:
        VCON_PYTHON: ${{ inputs.python }}
        VCON_PLUG_INS: ${{ inputs.plug-ins }}
      run: |
        fault="Installing it or a plug-in failed, and the step's log has the cause."
        explain() {
          if (( $1 == 0 )); then return; fi
          printf '# ❌ The vCon suite could not run\n\n%s\n' "$fault" >> "$GITHUB_STEP_SUMMARY"
          echo "::error title=The vCon suite could not run::$fault"
          exit 2
        }
        trap 'explain $?' EXIT

        # The job's Python may be too old for the suite, and then another on PATH serves.
        base=
        for each in "$VCON_PYTHON" python3 python3.{14,13,12,11}; do
          if "$each" -I -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2> /dev/null; then base=$each; break; fi
        done
        if [[ -z $base ]]; then
          fault="It needs Python 3.11 or later on PATH, beside the job's own."
          exit 2
        fi

        # -I hides the job's PYTHONPATH and working directory from Python.
        environment=$(mktemp -d "$RUNNER_TEMP/vcon-conformance.XXXXXX")
        "$base" -I -m venv "$environment"
        python=$environment/bin/python
        if [[ ! -e $python ]]; then python=$environment/Scripts/python.exe; fi

        # The pins go in variables, which also reach the build backend. The job's choice of a target is dropped.
        as_uri='import pathlib, sys; print(pathlib.Path(sys.argv[1]).absolute().as_uri(), end="")'
        pins=$("$python" -I -c "$as_uri" "$GITHUB_ACTION_PATH/constraints.txt")
        export PIP_CONSTRAINT=$pins PIP_BUILD_CONSTRAINT=$pins PIP_USER=0
        unset PIP_TARGET PIP_PREFIX PIP_ROOT PIP_PYTHON PYTHONPATH
        printf '%s\n' "$VCON_PLUG_INS" > "$environment/plug-ins.txt"
        "$python" -I -m pip install --quiet --disable-pip-version-check \
          "${GITHUB_ACTION_PATH}[mcp]" --requirement "$environment/plug-ins.txt"
        echo "python=$python" >> "$GITHUB_OUTPUT"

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
        VCON_ALLURE: ${{ inputs.allure }}
        VCON_PYTHON: ${{ inputs.python }}
        VCON_CHECKOUT_PYTHON: ${{ inputs.checkout-python }}
        VCON_SUITE_PYTHON: ${{ steps.install.outputs.python }}
      run: |
        # The runner ignores workflow commands while the suite runs, so no implementation can issue one.
        token=$("$VCON_SUITE_PYTHON" -I -c 'import secrets; print(secrets.token_hex(), end="")')
        echo "::stop-commands::$token"
        exec 2>&1
        annotations=
        errors=$(mktemp)
        # shellcheck disable=SC2317,SC2329 # The trap calls it.
        finish() {
          if (( $1 > 1 )); then
            # Indented lines are plain text in Markdown, and an annotation has to be one line.
            cause=$(tail -n 20 "$errors" | tail -c 3000 | tr -d '\r')
            printf '# ❌ The vCon suite could not run\n\n    %s\n' "${cause//$'\n'/$'\n    '}" >> "$GITHUB_STEP_SUMMARY"
            cause=${cause//%/%25}
            annotations="::error title=The vCon suite could not run::${cause//$'\n'/%0A}"$'\n'
          fi
          rm "$errors"
          printf '\n::%s::\n%s' "$token" "$annotations"
        }
        trap 'finish $?' EXIT

        # -I keeps the job's PYTHONPATH and working directory from hiding the suite or its dependencies.
        suite() {
          { "$VCON_SUITE_PYTHON" -I -X utf8 -m conformance "$@" 2>&1 >&3 | tee "$errors" >&2; } 3>&1
        }
        set -o pipefail
        baseline=${VCON_BASELINE:+--baseline=$VCON_BASELINE}
        add_lines() {
          while read -r line; do
            line=${line%$'\r'}
            # An option and its value on one line are one argument.
            if [[ $line =~ ^(--[a-z-]+)\ +(.+) ]]; then line=${BASH_REMATCH[1]}=${BASH_REMATCH[2]}; fi
            if [[ -n $line ]]; then arguments+=("$1$line"); fi
          done <<< "$2"
        }

        if [[ -n $VCON_ADAPTER && -z $VCON_MERGE ]]; then
          arguments=(run "--out=$VCON_OUT" "--default-python=$VCON_PYTHON" ${baseline:+"$baseline"})
          add_lines --draft= "$VCON_DRAFT"
          add_lines --python= "$VCON_CHECKOUT_PYTHON"
          add_lines --shard= "$VCON_SHARD"
          add_lines "" "$VCON_ARGUMENTS"
          arguments+=(--)
          add_lines "" "$VCON_ADAPTER"
        elif [[ -n $VCON_MERGE && -z $VCON_ADAPTER$VCON_DRAFT$VCON_SHARD$VCON_CHECKOUT_PYTHON ]]; then
          arguments=(merge "--out=$VCON_OUT" ${baseline:+"$baseline"})
          add_lines "" "$VCON_ARGUMENTS"
          arguments+=(-- "$VCON_MERGE"/*/)
        else
          echo "Give either adapter or merge. Only adapter goes with draft, shard and checkout-python." > "$errors"
          echo status=2 >> "$GITHUB_OUTPUT"
          exit 2
        fi

        status=0
        suite "${arguments[@]}" || status=$?

        # Python also exits with 1 when it cannot start the suite, and then there is no summary.
        if [[ $status == 1 && ! -f $VCON_OUT/summary.json ]]; then status=2; fi
        echo "status=$status" >> "$GITHUB_OUTPUT"
        if (( status > 1 )); then exit "$status"; fi
        if [[ -n $VCON_SHARD ]]; then exit 0; fi

        report=(suite report ${baseline:+"$baseline"})
        for each in "${arguments[@]}"; do
          if [[ $each == --fail-on-stale || $each == --extension=* ]]; then report+=("$each"); fi
        done
        "${report[@]}" --format=markdown -- "$VCON_OUT" >> "$GITHUB_STEP_SUMMARY"
        "${report[@]}" --format=junit "--output=$VCON_OUT/junit.xml" -- "$VCON_OUT"
        if [[ -n $VCON_ALLURE ]]; then "${report[@]}" --format=allure "--output=$VCON_ALLURE" -- "$VCON_OUT"; fi
        annotations=$("${report[@]}" --format=annotations -- "$VCON_OUT")
        annotations+=${annotations:+$'\n'}
        exit "$status"
