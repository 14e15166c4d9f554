name: Test
description: Installs what the tests need, other than WezTerm, and runs all of them.

inputs:
  deno-version:
    description: The version of Deno.
    required: true

runs:
  using: composite
  steps:
    - uses: mamba-org/setup-micromamba@v2
      with:
        environment-name: tools
        create-args: -c conda-forge tmux=3.6a
    - uses: denoland/setup-deno@v2
      with:
        deno-version: ${{ inputs.deno-version }}
    - name: Let bwrap make the user namespace that Ubuntu's AppArmor refuses it
      if: runner.os == 'Linux'
      shell: bash
      run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
    - name: Test, with the GUI on a virtual display
      if: runner.os == 'Linux'
      shell: bash
      run: |
        sudo apt-get install -y xvfb openbox xdotool imagemagick libegl1 libgl1-mesa-dri
        # This installs the other programs under .ci/tools, and ends with the quick run.
        bash .ci/run
        export PATH=$PWD/.ci/tools/bin:$PWD/.ci/tools/python/bin:$PATH
        REAL_TMUX=$PWD/.ci/tools/bin/tmux deno task test:all
    - name: Test, with the system's own bash
      if: runner.os == 'macOS'
      shell: bash
      run: |
        brew install fish
        REAL_TMUX="$MAMBA_ROOT_PREFIX/envs/tools/bin/tmux" deno task test:all
