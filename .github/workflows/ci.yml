name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  # WezTerm's nightly and the agents change even in a week when nothing is pushed.
  schedule:
    - cron: "17 5 * * 1"

permissions:
  contents: read

env:
  DENO_VERSION: 2.9.6

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/wezterm
      - uses: ./.github/actions/test
        with:
          deno-version: ${{ env.DENO_VERSION }}

  # Most users run a nightly. It can break with no change of ours, so a release doesn't wait for this job.
  nightly:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/wezterm
        with:
          release: nightly
      - uses: ./.github/actions/test
        with:
          deno-version: ${{ env.DENO_VERSION }}

  # Claude Code and Codex can change their files with no change of ours, so a release doesn't wait for this job either.
  agents:
    if: github.event_name == 'schedule'
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/wezterm
      - uses: denoland/setup-deno@v2
        with:
          deno-version: ${{ env.DENO_VERSION }}
      - run: npm install --global @anthropic-ai/claude-code@latest @openai/codex@latest
      - run: deno task test:all tests/agents/real-day.test.ts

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
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/wezterm
      - uses: actions/download-artifact@v4
        with:
          name: dist
      - name: Drive WezTerm with the binary
        run: |
          shasum -a 256 -c SHA256SUMS
          tar -xzf "claude-wez-$TARGET.tar.gz"
          /bin/bash .ci/smoke claude-wez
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
