name: Install WezTerm
description: Puts WezTerm on PATH, so that nothing falls back to the stand-in.

inputs:
  release:
    description: The tag of one of WezTerm's releases, or "nightly". macOS always gets Homebrew's stable release.
    default: 20240203-110809-5046fc22

runs:
  using: composite
  steps:
    - if: runner.os == 'Linux'
      shell: bash
      run: |
        gh release download "$RELEASE" --repo wezterm/wezterm --pattern "$PACKAGE" --dir "$RUNNER_TEMP"
        sudo apt-get update
        sudo apt-get install -y "$RUNNER_TEMP"/*.deb
      env:
        GH_TOKEN: ${{ github.token }}
        RELEASE: ${{ inputs.release }}
        PACKAGE: ${{ runner.arch == 'ARM64' && '*.Ubuntu22.04.arm64.deb' || '*.Ubuntu22.04.deb' }}
    - if: runner.os == 'macOS'
      shell: bash
      run: |
        brew install --cask wezterm
        echo /Applications/WezTerm.app/Contents/MacOS >>"$GITHUB_PATH"
    - shell: bash
      run: wezterm-mux-server --version
