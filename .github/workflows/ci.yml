name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

env:
  CARGO_TERM_COLOR: always
  RUSTUP_TOOLCHAIN: 1.95.0

jobs:
  test:
    runs-on: ubuntu-24.04
    container: rust:1.95.0-bookworm
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        # scripts/check-examples runs the examples of the last release.
        with: { fetch-depth: 0 }
      - run: rustup toolchain install --profile minimal --component rustfmt,clippy "$RUSTUP_TOOLCHAIN"
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v2
        with: { micromamba-binary-path: /usr/local/bin/micromamba, init-shell: none }
      - run: .ci/run

  # Too slow for .ci/run.
  fxc:
    runs-on: ubuntu-24.04
    container: rust:1.95.0-bookworm
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - run: scripts/check-hlsl --fxc

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu, features: "" }
          - { os: windows-2022, target: x86_64-pc-windows-msvc, features: static-dxc, suffix: .exe }
          - { os: macos-14, target: aarch64-apple-darwin, features: "" }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      FEATURES: ${{ matrix.features }}
      PROGRAM: target/${{ matrix.target }}/release/overhang${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install --profile minimal --target "$TARGET" "$RUSTUP_TOOLCHAIN"
      - run: cargo build --locked --release --target "$TARGET" --features "$FEATURES"
      - run: '"$PROGRAM" --version'
      - run: mkdir dist && cp -r "$PROGRAM" README.md CHANGELOG.md LICENSE-* docs dist
      # An artifact loses its files' permissions, and an archive in it does not.
      - run: tar -czf "overhang-$TARGET.tar.gz" -C dist .
      - uses: actions/upload-artifact@v4
        with:
          name: overhang-${{ matrix.target }}
          path: overhang-${{ matrix.target }}.tar.gz
