name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt && rustup default 1.95
      - uses: Swatinem/rust-cache@v2
      # Ubuntu keeps bubblewrap from making its namespaces.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: cargo xtask test

  macos:
    runs-on: macos-15
    timeout-minutes: 90
    env:
      CHROME_PATH: /Applications/Google Chrome.app/Contents/MacOS/Google Chrome
      # These need no /proc, bubblewrap, Podman, PostgreSQL or LibreOffice.
      TESTS: >-
        not kind(test)
        | binary_id(=frontagent-llm::wires)
        | (binary_id(=frontagent-mcp-file::server) - test(a_client_that_reads_no_reply))
        | (binary_id(=frontagent-mcp-shell::server) & test(/^(approval|running|terminals)::/)
        - test(/a_time_out_ends|a_cancel_ends|a_grandchild|returns_when_ready|gets_a_session/))
        | (binary_id(=frontagent-mcp-web::server) & test(/::chromium(_alone)?::/)
        - test(/^lifecycle::|source_maps_are_kept/))
        | (binary_id(=frontagent::cli)
        & test(/^(check|dev_server|gate|healing|planning|proof|protection|repository|undo|verify_command)::/)
        - test(/^verify_command::safety::|a_limit_on_address_space/))
        | (binary_id(=frontagent-studio::studio)
        & test(/^(admin|chat|routes|skills|tools)::sqlite::|says_what_needs_docker/))
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - uses: Swatinem/rust-cache@v2
      - run: cargo install --locked --debug cargo-nextest@0.9.143
      - name: Install the npm packages that the tests use
        run: |
          for folder in examples/shop crates/testkit/node crates/game; do
            (cd "$folder" && npm ci --no-audit --no-fund)
          done
      - run: cargo build --locked --workspace --all-targets --profile test
      - run: cargo nextest run --locked --workspace --filterset "$TESTS"
