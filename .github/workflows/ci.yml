name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

env:
  DENO_VERSION: 2.9.6
  WEZTERM_VERSION: 20240203-110809-5046fc22

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: tools
          create-args: -c conda-forge tmux=3.6a
      - uses: denoland/setup-deno@v2
        with:
          deno-version: ${{ env.DENO_VERSION }}
      - name: Install WezTerm
        if: runner.os == 'Linux'
        run: |
          gh release download "$WEZTERM_VERSION" --repo wezterm/wezterm --pattern '*.Ubuntu22.04.deb' --dir "$RUNNER_TEMP"
          sudo apt-get update
          sudo apt-get install -y "$RUNNER_TEMP"/*.deb
        env:
          GH_TOKEN: ${{ github.token }}
      - name: Install WezTerm
        if: runner.os == 'macOS'
        run: |
          brew install --cask wezterm
          brew install fish
          echo /Applications/WezTerm.app/Contents/MacOS >>"$GITHUB_PATH"
      - name: Check that the tests won't fall back to the stand-in
        run: wezterm-mux-server --version
      - if: runner.os == 'Linux'
        run: bash .ci/run
      - if: runner.os == 'macOS'
        run: REAL_TMUX="$MAMBA_ROOT_PREFIX/envs/tools/bin/tmux" deno task test

  build:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: denoland/setup-deno@v2
        with:
          deno-version: ${{ env.DENO_VERSION }}
      - run: deno task release
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist

  smoke:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: macos-latest, target: aarch64-apple-darwin }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: dist
      - name: Run the binary under both names
        run: |
          shasum -a 256 -c SHA256SUMS
          tar -xzf "claude-wez-$TARGET.tar.gz"
          ./claude-wez --version | grep '^claude-wez '
          ./claude-wez relay skill | grep '^name: '
          ./claude-wez serve-mcp </dev/null
          ./claude-wez link
          PATH=$PWD ./tmux -V | grep -F '(wezterm-shim)'
        env:
          TARGET: ${{ matrix.target }}

  publish:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [test, smoke]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: dist
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --generate-notes --verify-tag
        env:
          GH_TOKEN: ${{ github.token }}
