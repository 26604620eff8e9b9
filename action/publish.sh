#!/usr/bin/env bash
# Puts the report in the job's summary, and in this job's one comment on the pull request.
set -euo pipefail
# shellcheck source=action/runner.sh
source "$GITHUB_ACTION_PATH/action/runner.sh"

# GitHub refuses a comment of more than 65,536 characters. This leaves room for the marker and the links.
readonly MAX_REPORT_BYTES=60000

marker="<!-- $REPORT_ID -->"
issues=repos/$GITHUB_REPOSITORY/issues
folder=$(dirname "$MARKDOWN")
export GH_HOST=${GITHUB_SERVER_URL#https://}

footer() {
  local run_url=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID
  printf '\n'
  if [[ -n $REPORT_URL ]]; then
    printf '[Full report](%s) · ' "$REPORT_URL"
  fi
  printf '[Run](%s) · Commit %s\n' "$run_url" "$COMMIT"
}

comment_body() {
  echo "$marker"
  if (($(wc -c <"$MARKDOWN") > MAX_REPORT_BYTES)); then
    # Only whole lines are kept, so the cut splits no character and no escape.
    head -c "$MAX_REPORT_BYTES" "$MARKDOWN" | LC_ALL=C sed '$d'
    printf "\nThe rest is too long for a comment. The run's summary has all of it.\n"
  else
    cat "$MARKDOWN"
  fi
  footer
}

api() {
  gh api "$@" 2>"$folder/gh-errors"
}

# The verdict doesn't depend on the comment, so this is only a warning.
cannot_comment() {
  annotate warning "Can't comment on the pull request, so the report is only in the run's summary. A comment needs \
\`pull-requests: write\`, which a pull request from a fork doesn't get.
$(<"$folder/gh-errors")"
  exit 0
}

{
  cat "$MARKDOWN"
  footer
} >>"$GITHUB_STEP_SUMMARY"

case $COMMENT in
  true) ;;
  false) exit 0 ;;
  *) fail "\`comment\` is \`$COMMENT\`, and must be true or false." ;;
esac
if [[ -z $PULL_REQUEST ]]; then
  exit 0
fi

# Anyone can copy the marker, so the author must match too. REST's `/user` refuses a workflow's token.
own_login=$(api graphql --raw-field 'query={ viewer { login } }' --jq .data.viewer.login) || cannot_comment
api "$issues/$PULL_REQUEST/comments?per_page=100" --paginate --jq '.[] | [.id, .user.login, .body] | @tsv' \
  >"$folder/comments.tsv" || cannot_comment

method=POST
endpoint=$issues/$PULL_REQUEST/comments
while IFS=$'\t' read -r id login body; do
  if [[ $login == "$own_login" && $body == "$marker"* ]]; then
    method=PATCH
    endpoint=$issues/comments/$id
    break
  fi
done <"$folder/comments.tsv"

comment_body >"$folder/comment.md"
url=$(api "$endpoint" --method "$method" --field "body=@$folder/comment.md" --jq .html_url) || cannot_comment
echo "The comment is at $url"
set_output comment-url "$url"
