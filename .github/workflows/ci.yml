name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  RUST_VERSION: "1.100"
  CARGO_INCREMENTAL: 0

jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Install Rust
        run: |
          rustup toolchain install "$RUST_VERSION" --profile minimal --component clippy,rustfmt
          rustup default "$RUST_VERSION"
      - uses: actions/setup-node@v6
        with:
          node-version: 26
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Keep the sBPF tools and the Anchor CLI
        uses: actions/cache@v5
        with:
          path: |
            /tmp/purser-sbf-tools
            /tmp/purser-anchor-*
          key: tools-${{ hashFiles('scripts/sbf/build', 'Anchor.toml') }}
      - run: .ci/run
