name: autogen-debate
description: A panel of models reviews a pull request, and comments on its lines.

inputs:
  model:
    description: PROVIDER:NAME. Give the provider's key in the step's env.
    required: true
  fail-on:
    description: Fail on a reject, or on an upheld objection this grave (high, medium or low). Empty for never.
    default: high
  budget-usd:
    description: The most US dollars for one review. Empty for no limit.
    default: ""
  github-token:
    description: It needs to read contents and to write pull requests.
    default: ${{ github.token }}

outputs:
  folder:
    description: Holds report.md, report.json, report.html and report.sarif.
    value: ${{ steps.fetch.outputs.folder }}/report

# Values reach the scripts only through env, where no title or branch name can become a command.
runs:
  using: composite
  steps:
    - name: Fetch the pull request
      id: fetch
      shell: bash
      working-directory: ${{ runner.temp }}
      env:
        TOKEN: ${{ inputs.github-token }}
        BASE: ${{ github.event.pull_request.base.sha }}
        HEAD: ${{ github.event.pull_request.head.sha }}
        NUMBER: ${{ github.event.pull_request.number }}
      run: |
        if [ -z "$NUMBER" ]; then echo "Run this on pull_request or pull_request_target." >&2; exit 2; fi
        folder=$(mktemp -d "$RUNNER_TEMP/debate.XXXXXX")
        echo "folder=$folder" >> "$GITHUB_OUTPUT"
        git init --quiet "$folder/repository"
        cd "$folder/repository"
        # No file of the pull request is written to the disk, so none can be run or imported.
        git sparse-checkout set --no-cone '!/*'
        header="Authorization: Basic $(printf 'x-access-token:%s' "$TOKEN" | base64 | tr -d '\n')"
        HEADER=$header git --config-env=http.extraHeader=HEADER fetch --quiet --no-tags \
          "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" "$BASE" "$HEAD"
        git checkout --quiet -b "pull/$NUMBER" "$HEAD"

    - name: Install
      shell: bash
      working-directory: ${{ steps.fetch.outputs.folder }}
      run: |
        python3 -m venv venv
        venv/bin/pip install --quiet --constraint "$GITHUB_ACTION_PATH/constraints.txt" "$GITHUB_ACTION_PATH"

    - name: Restore the last verdict
      id: restore
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/debate-last.json
        key: debate-${{ github.event.pull_request.number }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: debate-${{ github.event.pull_request.number }}-

    - name: Review and post
      id: review
      shell: bash
      working-directory: ${{ steps.fetch.outputs.folder }}/repository
      env:
        TOKEN: ${{ inputs.github-token }}
        BASE: ${{ github.event.pull_request.base.sha }}
        NUMBER: ${{ github.event.pull_request.number }}
        MODEL: ${{ inputs.model }}
        FAIL_ON: ${{ inputs.fail-on }}
        BUDGET: ${{ inputs.budget-usd }}
      run: |
        # The runner would obey a line of a model's text that starts with two colons.
        resume=$(openssl rand -hex 16)
        echo "::stop-commands::$resume"
        trap 'echo "::$resume::"' EXIT
        last=$RUNNER_TEMP/debate-last.json
        earlier=
        if [ -f "$last" ]; then earlier=$last; fi
        status=0
        env -u TOKEN ../venv/bin/debate run --git "$BASE" --model "$MODEL" --out ../report ${earlier:+--revise "$earlier"} \
          ${FAIL_ON:+--fail-on "$FAIL_ON"} ${BUDGET:+--budget-usd "$BUDGET"} 2>&1 || status=$?
        if [ "$status" -eq 0 ] || [ "$status" -eq 4 ]; then
          cp ../report/report.json "$last"
          echo "decided=true" >> "$GITHUB_OUTPUT"
        fi
        if [ -f ../report/report.json ]; then
          GITHUB_TOKEN=$TOKEN ../venv/bin/debate post ../report/report.json --pr "$NUMBER" 2>&1
        fi
        exit "$status"

    - name: Keep the verdict
      if: ${{ !cancelled() && steps.review.outputs.decided }}
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/debate-last.json
        key: ${{ steps.restore.outputs.cache-primary-key }}
