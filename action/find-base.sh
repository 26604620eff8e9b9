#!/usr/bin/env bash
# Finds the commit to compare with, and fetches what the checkout lacks of it.
set -euo pipefail
# shellcheck source=action/runner.sh
source "$GITHUB_ACTION_PATH/action/runner.sh"

git_errors=$(mktemp "$RUNNER_TEMP/frontagent-git.XXXXXX")

# The token goes in git's environment, so it is never on disk or in a list of processes.
# The empty value drops the header that `actions/checkout` may have left, as GitHub refuses two.
fetch() {
  local header="http.$GITHUB_SERVER_URL/.extraheader"
  local credentials
  credentials=$(printf 'x-access-token:%s' "$TOKEN" | base64 | tr -d '\n')
  GIT_TERMINAL_PROMPT=0 GIT_CONFIG_COUNT=2 \
    GIT_CONFIG_KEY_0=$header GIT_CONFIG_VALUE_0='' \
    GIT_CONFIG_KEY_1=$header GIT_CONFIG_VALUE_1="AUTHORIZATION: basic $credentials" \
    git fetch --quiet --no-tags --no-recurse-submodules "$@" 2>"$git_errors"
}

commit_of() {
  git rev-parse --quiet --verify --end-of-options "$1^{commit}" 2>/dev/null
}

choose_base() {
  # The commit's own text is read, as a shallow checkout hides its parents from other commands.
  local first_parent second_parent
  read -r first_parent second_parent < <(git cat-file commit HEAD | sed -n '/^$/q; s/^parent //p' | xargs) || true

  if [[ -n $SINCE ]]; then
    echo "$SINCE"
  elif [[ -n $PULL_REQUEST_HEAD && $second_parent == "$PULL_REQUEST_HEAD" ]]; then
    # This is GitHub's trial merge. The event's base can be older than the commit that was merged into.
    echo "$first_parent"
  elif [[ $EVENT_BASE == *[!0]* ]]; then
    # The push that makes a branch has only zeros here.
    echo "$EVENT_BASE"
  else
    echo "origin/${DEFAULT_BRANCH:-HEAD}"
  fi
}

lacks_history() {
  [[ $(git rev-parse --is-shallow-repository) == true ]] &&
    ! git merge-base --is-ancestor --end-of-options "$base" HEAD 2>/dev/null
}

cannot_fetch() {
  fail "Can't fetch the base, $base. Check out with \`fetch-depth: 0\`, or name another base in \`since\`.
$(<"$git_errors")"
}

head=$(commit_of HEAD) || fail 'This folder is not in a git checkout. Run actions/checkout before this action.'
base=$(choose_base)

# One more commit is enough for a trial merge, and for a push of one commit.
if lacks_history; then
  fetch --deepen=1 origin "$head" || cannot_fetch
fi
if lacks_history; then
  fetch --unshallow origin "$head" || cannot_fetch
fi
if ! commit=$(commit_of "$base"); then
  fetch --end-of-options origin "${base#origin/}" || cannot_fetch
  commit=$(commit_of FETCH_HEAD)
fi
commit=$(git merge-base HEAD "$commit") || fail "$base shares no history with HEAD. Name another base in \`since\`."

if [[ $commit == "$head" ]]; then
  annotate warning "The base is the commit that is checked out, so no commit is verified. Name a base in \`since\`."
fi
echo "The base is $commit."
set_output commit "$commit"
