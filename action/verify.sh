#!/usr/bin/env bash
# Runs `frontagent verify` and prints its annotations. Its exit status becomes an output, so that the report is
# published before the action fails.
set -euo pipefail
# shellcheck source=action/runner.sh
source "$GITHUB_ACTION_PATH/action/runner.sh"

# Nothing in a code span is markup or a mention, and only a backtick or a new line can end one.
code_span() {
  printf "\` %s \`" "${1//[\`[:cntrl:]]/ }"
}

# Says which job the report is from, as a pull request may have several.
heading() {
  local text='**FrontAgent**'
  if [[ -n $VERIFY_NAME ]]; then
    text+=" · $(code_span "$VERIFY_NAME")"
  fi
  if [[ -n $project ]]; then
    text+=" · $(code_span "$project")"
  fi
  if [[ -n $VERIFY_SHARD ]]; then
    text+=" · shard $(code_span "$VERIFY_SHARD")"
  fi
  echo "$text"
}

project=$(pwd -P)
project=${project#"$(cd "$GITHUB_WORKSPACE" && pwd -P)"}
project=${project#/}

# Each job has a comment and an artifact of its own, so jobs never write over each other. The number of shards is
# left out of the id, so that adding a shard leaves no old comment behind.
shard=${VERIFY_SHARD:-1}
hash=$(printf '%s\0' "$VERIFY_NAME" "$project" "${shard%%/*}" | git hash-object --stdin)
id=frontagent-verify-${hash:0:12}
folder=$(mktemp -d "$RUNNER_TEMP/frontagent-verify.XXXXXX")
html=$folder/$id.html

# `read` splits the words and expands nothing. It always reports the end of its input as a failure.
read -r -d '' -a arguments <<<"verify $VERIFY_ARGS" || true
arguments+=(--since "${VERIFY_BASE:?}" --format github --markdown "$folder/verify.md" --html "$html")
if [[ -n $VERIFY_SHARD ]]; then
  arguments+=("--shard=$VERIFY_SHARD")
fi
if [[ -n $VERIFY_WEBDRIVER ]]; then
  arguments+=("--webdriver=$VERIFY_WEBDRIVER")
fi

# The progress quotes pages and scripts, so the runner is told to obey no command in it. It goes to stdout, as the
# runner keeps no order between the two streams.
resume=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
echo "::stop-commands::$resume"
exit_status=0
(
  # The project's code gets no token that the workflow has set, nor the files that steer later steps.
  unset GH_TOKEN GITHUB_TOKEN GH_ENTERPRISE_TOKEN GITHUB_ENTERPRISE_TOKEN
  unset ACTIONS_RUNTIME_TOKEN ACTIONS_ID_TOKEN_REQUEST_TOKEN
  unset GITHUB_ENV GITHUB_OUTPUT GITHUB_PATH GITHUB_STATE GITHUB_STEP_SUMMARY
  exec frontagent "${arguments[@]}" >"$folder/annotations"
) 2>&1 || exit_status=$?
printf '\n::%s::\n' "$resume"
cat "$folder/annotations"

case $exit_status in
  0) status=passed ;;
  1) status=failed ;;
  3) status=unverified ;;
  *) status=error ;;
esac

# Without this, the comment would go on showing the verdict on an earlier commit.
if [[ $status == error || ! -s $folder/verify.md ]]; then
  message="\`frontagent verify\` exited with $exit_status and no report. The job's log says why."
  annotate error "$message"
  printf '## Not verified\n\n%s\n' "$message" >"$folder/verify.md"
  status=error
  exit_status=2
fi
printf '%s\n\n%s\n' "$(heading)" "$(<"$folder/verify.md")" >"$folder/report.md"

set_output id "$id"
set_output status "$status"
set_output exit-status "$exit_status"
set_output markdown "$folder/report.md"
if [[ -f $html ]]; then
  set_output html "$html"
fi
