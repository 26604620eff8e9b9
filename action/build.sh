#!/usr/bin/env bash
# Builds the three programs that `verify` needs into FOLDER, from the action's own checkout.
set -euo pipefail
# shellcheck source=action/runner.sh
source "$GITHUB_ACTION_PATH/action/runner.sh"

cd "$GITHUB_ACTION_PATH"
rust_version=$(sed -n 's/^rust-version = "\(.*\)"$/\1/p' Cargo.toml)

if command -v rustup >/dev/null; then
  rustup toolchain install "$rust_version" --profile minimal --no-self-update
  export RUSTUP_TOOLCHAIN=$rust_version
elif ! command -v cargo >/dev/null; then
  fail "Building FrontAgent needs Rust $rust_version. Install rustup, or put \`frontagent\` on PATH, before this action."
fi

# The builds share their dependencies, and leave nothing in a checkout that may be the one under test.
export CARGO_TARGET_DIR=$RUNNER_TEMP/frontagent-target
cargo install --locked --root "$FOLDER" --path apps/cli --no-default-features
cargo install --locked --root "$FOLDER" --path crates/mcp-shell
cargo install --locked --root "$FOLDER" --path crates/mcp-web
