# A tag such as v0.1.1 drafts a release with the program and the Python wheel for each platform, and the VS Code extension.
name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
        with: { persist-credentials: false }
      - run: rustup update stable && rustup default stable
      - name: Compare the tag with the versions
        run: |
          crate=$(cargo pkgid --package scarpia)
          test "v${crate##*[@#]}" = "$GITHUB_REF_NAME"
          test "v$(jq --raw-output .version lsp/editors/vscode/package.json)" = "$GITHUB_REF_NAME"
      - run: cargo test --workspace --locked

  program:
    needs: test
    strategy:
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      # Built-in profiles are embedded as they are checked out, and their digests must not depend on the platform.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v7
        with: { persist-credentials: false }
      - run: rustup update stable && rustup default stable && rustup target add "$TARGET"
      - run: rustup component add llvm-tools
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update && sudo apt-get install --yes musl-tools
          echo "CC_${TARGET//-/_}=musl-gcc" >>"$GITHUB_ENV"
      - run: .ci/dist "$TARGET"
      - run: target/dist/scarpia compile examples/website/service.yaml -o target/website.json
      - name: Pack
        run: |
          name=scarpia-$TARGET
          mkdir dist "$name"
          cp README.md LICENSE-APACHE LICENSE-MIT docs/scarpia.1 "$name"
          if [[ $RUNNER_OS == Windows ]]; then
            cp target/dist/scarpia.exe "$name"
            7z a "dist/$name.zip" "$name"
          else
            cp target/dist/scarpia "$name"
            tar -czf "dist/$name.tar.gz" "$name"
          fi
      - uses: actions/upload-artifact@v7
        with: { name: "${{ matrix.target }}", path: dist/*, if-no-files-found: error }

  wheel:
    needs: test
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, windows-2025]
    runs-on: ${{ matrix.runner }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v7
        with: { persist-credentials: false }
      - uses: actions/setup-python@v7
        with: { python-version: "3.13" }
      # On Linux it builds in a container with an old glibc, so that the wheel runs wherever that does.
      - uses: PyO3/maturin-action@v1
        with: { rust-toolchain: stable, manylinux: "2_28", args: --profile dist --out dist }
      - name: Try the wheel
        run: |
          python -m pip install --no-index dist/*.whl
          scarpia check examples/website/service.yaml
          python examples/orchestrator/orchestrator.py
      - uses: actions/upload-artifact@v7
        with: { name: "wheel-${{ matrix.runner }}", path: dist/*.whl, if-no-files-found: error }

  extension:
    needs: test
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
        with: { persist-credentials: false }
      - uses: actions/setup-node@v7
        with: { node-version: 24 }
      - run: npm run package --prefix lsp/editors/vscode
      - uses: actions/upload-artifact@v7
        with: { name: vscode, path: lsp/editors/vscode/scarpia.vsix, if-no-files-found: error }

  release:
    needs: [program, wheel, extension]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with: { merge-multiple: true }
      - run: sha256sum scarpia* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes scarpia* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
