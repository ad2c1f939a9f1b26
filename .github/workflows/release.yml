# Untried: this has passed actionlint, and has never been run. See docs/install.md.
name: Release

on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  linux:
    # The package needs a C library at least as new as the one that built it.
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: rustup default 1.95
      - run: make package
      - name: Install the package and ask a question
        run: |
          sudo apt-get install -y ./target/package/*.deb
          sage-cli ask "How many subjects had headache?"
      - uses: actions/upload-artifact@v4
        with:
          name: linux
          path: target/package/*.deb
          if-no-files-found: error

  # These compile DuckDB into the programs, which leaves no library to find or to sign.
  bundled:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: windows-latest, bundles: 'nsis,msi', suffix: .exe, rustflags: -C target-feature=+crt-static }
          - { os: macos-latest, bundles: dmg, suffix: '', rustflags: '' }
    runs-on: ${{ matrix.os }}
    env:
      RUSTFLAGS: ${{ matrix.rustflags }}
      SUFFIX: ${{ matrix.suffix }}
      BUNDLES: ${{ matrix.bundles }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: rustup default 1.95
      - run: npm ci && npm run build
      - run: cargo build --locked --release -p sage-desktop -p sage-cli --features bundled
      - run: target/release/sage-cli ask "How many subjects had headache?"
      - name: Bundle
        run: |
          node scripts/licences.mjs target/bundled/licences
          cp "target/release/sage-cli$SUFFIX" "target/bundled/sage-cli-$(rustc --print host-tuple)$SUFFIX"
          npx --yes @tauri-apps/cli@2.13.1 bundle --config packaging/bundle.json --bundles "$BUNDLES"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: |
            target/release/bundle/nsis/*.exe
            target/release/bundle/msi/*.msi
            target/release/bundle/dmg/*.dmg
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: [linux, bundled]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: installers
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: find installers -type f -exec gh release create "$GITHUB_REF_NAME" --draft --generate-notes {} +
