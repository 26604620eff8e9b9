#!/usr/bin/env bash
# Uses the `frontagent` on PATH. If there is none, says where one is to be built, and under which key it is cached.
set -euo pipefail
# shellcheck source=action/runner.sh
source "$GITHUB_ACTION_PATH/action/runner.sh"

if command -v frontagent; then
  set_output found true
  exit
fi

# An action's checkout has no commit to go by, and `hashFiles` sees only the workspace.
cd "$GITHUB_ACTION_PATH"
sources=$(
  find Cargo.toml Cargo.lock action/build.sh apps/cli crates sdd skills -name node_modules -prune -o -type f -print0 |
    LC_ALL=C sort -z | xargs -0 shasum -a 256 | shasum -a 256
)
# A program needs a glibc no older than the one that it was built with.
libc=$(getconf GNU_LIBC_VERSION 2>/dev/null || echo libc)

folder=$RUNNER_TEMP/frontagent-programs
echo "$folder/bin" >>"$GITHUB_PATH"
set_output found false
set_output folder "$folder"
set_output cache-key "frontagent-$RUNNER_OS-$RUNNER_ARCH-${libc// /-}-${sources%% *}"
