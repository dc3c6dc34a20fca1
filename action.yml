name: Sluice
description: Builds Sluice from this ref, and puts the sluice command on the PATH. It needs Node 20.19 or later.
branding:
  icon: filter
  color: blue
runs:
  using: composite
  steps:
    # In the action's own folder, so that no .npmrc or package of the pull request has a say.
    - shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        node scripts/setup.js
        npm install --global --prefix "$RUNNER_TEMP/sluice" --ignore-scripts --no-audit --no-fund .
        # On Windows, npm puts its commands in the prefix itself.
        printf '%s\n' "$RUNNER_TEMP/sluice" "$RUNNER_TEMP/sluice/bin" >> "$GITHUB_PATH"
