# What .ci/run checks, and the security advisories too.
# It leaves out check-composition, check-corpus, check-fixes, check-format, check-page-corpus and check-upgrade,
# which read a corpus that is not in the repository.
name: CI

on:
  push:
    branches: ["**"]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with: { persist-credentials: false }
      - run: rustup update stable && rustup default stable && rustup component add rustfmt clippy
      - uses: Swatinem/rust-cache@v2
      - run: cargo fmt --all --check
      - run: cargo fmt --check --manifest-path testsuite/peers/puccini-tosca/Cargo.toml
      - run: cargo clippy --workspace --all-targets --all-features --locked -- -D warnings
      - run: cargo test --workspace --locked

  audit:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
        with: { persist-credentials: false }
      - run: rustup update stable && rustup default stable
      - uses: mamba-org/setup-micromamba@v3
        with: { init-shell: none }
      - run: .ci/check-workflows
      - run: .ci/check-dependencies --advisories

  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with: { persist-credentials: false }
      - run: rustup update stable && rustup default stable
      - uses: Swatinem/rust-cache@v2
      - run: cargo build --locked --package scarpia
      - uses: actions/upload-artifact@v7
        with: { name: scarpia, path: target/debug/scarpia, if-no-files-found: error, retention-days: 1 }

  script:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        script:
          - check-ansible
          - check-conformance
          - check-consumers
          - check-editors
          - check-install
          - check-kubernetes
          - check-page
          - check-reference
          - check-python
          - check-release
          - check-sarif
          - check-scripts
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    env:
      SCRIPT: ${{ matrix.script }}
    steps:
      # check-release takes each release from the history.
      - uses: actions/checkout@v7
        with: { persist-credentials: false, fetch-depth: 0 }
      - run: rustup update stable && rustup default stable
      - uses: actions/setup-node@v7
        with: { node-version: 24 }
      - if: matrix.script == 'check-editors' || matrix.script == 'check-kubernetes'
        uses: mamba-org/setup-micromamba@v3
        with: { init-shell: none }
      # The script would install these itself, but only as root. Ubuntu's Chromium is a snap, so the runner's Chrome stands in.
      - if: matrix.script == 'check-page' || matrix.script == 'check-reference'
        run: |
          sudo apt-get update && sudo apt-get install --yes graphviz
          mkdir "$RUNNER_TEMP/bin"
          ln -s "$(command -v google-chrome)" "$RUNNER_TEMP/bin/chromium-headless-shell"
          echo "$RUNNER_TEMP/bin" >>"$GITHUB_PATH"
      - if: matrix.script == 'check-ansible'
        run: sudo apt-get update && sudo apt-get install --yes openssh-server
      - if: matrix.script == 'check-release'
        uses: actions/cache@v6
        with:
          path: target/ci/semver-checks-*
          key: semver-checks-${{ hashFiles('.ci/release/rust-api') }}
      - uses: actions/download-artifact@v8
        with: { name: scarpia, path: target/debug }
      - run: chmod +x target/debug/scarpia
      - run: bash ".ci/$SCRIPT" "$PWD/target/debug/scarpia"
