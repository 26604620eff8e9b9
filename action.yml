name: FrontAgent verify
description: Find what a pull request broke, annotate its lines, and keep one comment up to date

inputs:
  working-directory:
    description: The project's folder, with its packages installed
    default: '.'
  since:
    description: The branch, tag or commit to compare with. By default the event decides
    default: ''
  shard:
    description: This job's share of the pages, such as 2/3
    default: ''
  webdriver:
    description: The address of a Selenium Grid, whose browsers can reach the app at localhost
    default: ''
  args:
    description: More flags for `frontagent verify`, split at white space. No shell reads them
    default: ''
  name:
    description: A name for the comment, to tell apart two jobs that verify the same folder
    default: ''
  comment:
    description: Whether to comment on the pull request, true or false
    default: 'true'
  token:
    description: The token that fetches the base and writes the comment
    default: ${{ github.token }}

outputs:
  status:
    description: passed, failed, unverified, or error if `verify` reached no verdict
    value: ${{ steps.verify.outputs.status }}
  report-url:
    description: The address of the HTML report
    value: ${{ steps.upload.outputs.artifact-url }}
  comment-url:
    description: The address of the comment, if one was written
    value: ${{ steps.publish.outputs.comment-url }}

# Values reach the scripts only through `env`, so that no shell reads them as code.
runs:
  using: composite
  steps:
    - name: Find the base
      id: base
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: '"$GITHUB_ACTION_PATH/action/find-base.sh"'
      env:
        SINCE: ${{ inputs.since }}
        EVENT_BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
        PULL_REQUEST_HEAD: ${{ github.event.pull_request.head.sha }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        TOKEN: ${{ inputs.token }}

    - name: Look for FrontAgent
      id: programs
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action/find-programs.sh"'

    - name: Restore FrontAgent
      id: cache
      if: steps.programs.outputs.found == 'false'
      uses: actions/cache/restore@v6
      with:
        path: ${{ steps.programs.outputs.folder }}
        key: ${{ steps.programs.outputs.cache-key }}

    - name: Build FrontAgent
      if: steps.programs.outputs.found == 'false' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action/build.sh"'
      env:
        FOLDER: ${{ steps.programs.outputs.folder }}

    # It is saved at once, as `actions/cache` would save nothing in a job that `verify` fails.
    - name: Save FrontAgent
      if: steps.programs.outputs.found == 'false' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v6
      with:
        path: ${{ steps.programs.outputs.folder }}
        key: ${{ steps.programs.outputs.cache-key }}

    # This step runs the project's code, so it is given no token.
    - name: Verify
      id: verify
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: '"$GITHUB_ACTION_PATH/action/verify.sh"'
      env:
        VERIFY_BASE: ${{ steps.base.outputs.commit }}
        VERIFY_SHARD: ${{ inputs.shard }}
        VERIFY_WEBDRIVER: ${{ inputs.webdriver }}
        VERIFY_ARGS: ${{ inputs.args }}
        VERIFY_NAME: ${{ inputs.name }}

    # A full artifact store must not cost the comment or the verdict.
    - name: Upload the report
      id: upload
      if: steps.verify.outputs.html != ''
      continue-on-error: true
      uses: actions/upload-artifact@v7
      with:
        path: ${{ steps.verify.outputs.html }}
        archive: false
        # With no archive the file gives the artifact its name, but `overwrite` still goes by this one.
        name: ${{ steps.verify.outputs.id }}.html
        overwrite: true

    - name: Write the summary and the comment
      id: publish
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action/publish.sh"'
      env:
        REPORT_ID: ${{ steps.verify.outputs.id }}
        MARKDOWN: ${{ steps.verify.outputs.markdown }}
        REPORT_URL: ${{ steps.upload.outputs.artifact-url }}
        COMMIT: ${{ github.event.pull_request.head.sha || github.sha }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        COMMENT: ${{ inputs.comment }}
        GH_TOKEN: ${{ inputs.token }}

    - name: Pass or fail
      shell: bash
      run: exit "$EXIT_STATUS"
      env:
        EXIT_STATUS: ${{ steps.verify.outputs.exit-status }}
