name: release

on:
  push:
    tags: ['v*']

permissions:
  contents: read

jobs:
  dist:
    strategy:
      matrix:
        # The older Ubuntu, as a binary needs a glibc no older than the one that it was built with.
        runner: [ubuntu-22.04, ubuntu-22.04-arm, macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: cargo xtask dist
      - name: Install the packages, and check their version against the tag
        run: |
          npm install --global --offline --prefix "$RUNNER_TEMP/npm" ./target/dist/*.tgz
          test "$("$RUNNER_TEMP/npm/bin/frontagent" --version)" = "frontagent ${GITHUB_REF_NAME#v}"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: target/dist/*gz

  draft:
    needs: dist
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
      # Each runner makes the same launcher, so one copy is kept.
      - run: mkdir packages && for file in {ubuntu,macos}-*/*; do cp "$file" packages/; done
      - run: sha256sum ./*gz > SHA256SUMS && gh release create "$GITHUB_REF_NAME" --draft --generate-notes ./*
        working-directory: packages
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
