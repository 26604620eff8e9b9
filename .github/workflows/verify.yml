name: verify

on:
  pull_request:
    paths: [action.yml, 'action/**', 'examples/shop/**', .github/workflows/verify.yml]

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: verify-${{ github.ref }}
  cancel-in-progress: true

jobs:
  shop:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - run: npm ci --no-audit --no-fund
        working-directory: examples/shop
      # A change to the action alone reaches no page of the shop, so every page is asked for.
      - uses: ./
        with:
          working-directory: examples/shop
          args: --all
