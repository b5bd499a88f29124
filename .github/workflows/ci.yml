name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    # The Java reference comes from Debian 12's packages.
    container: rust:1.95-bookworm
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      # The checkout belongs to the runner's user, and the container runs as root.
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run

  # Aliasing and data races, which no sanitizer of the other job sees. These tests read no files.
  miri:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install nightly --profile minimal --component miri,rust-src
      - run: cargo +nightly miri test --locked --package wiretree --lib engine
      - run: cargo +nightly miri test --locked --package codegen-tests --test it -- random_edits proto2 proto3 newer_values
      - run: cargo +nightly miri test --locked --package wiretree-reference --test it races
        env:
          MIRIFLAGS: -Zmiri-many-seeds=0..16
