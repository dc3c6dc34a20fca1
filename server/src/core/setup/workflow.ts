import { Refusal } from '../base/refusal';

export const workflowPath = '.github/workflows/sluice.yml';

const prepare = `    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      # Before the checkout, so that no .npmrc or package of the pull request has a say.
      - name: Install Sluice
        run: |
          cd "$RUNNER_TEMP"
          npm install --global --prefix "$RUNNER_TEMP/sluice" --install-links --no-audit --no-fund -- "$SLUICE_PACKAGE"
      - uses: actions/checkout@v5
        with:
          # Approvals are for the head, and not for GitHub's trial merge.
          ref: \${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
          persist-credentials: false`;

const sluice = '"$RUNNER_TEMP/sluice/bin/sluice"';

/** `spec` is what `npm install` is given. */
export function workflow(spec: string): string {
  // GitHub would evaluate an expression even inside quotes, and a password would be committed.
  if (!/^[\w@][\w@/:.+#%=~-]*$/.test(spec) || /\/\/[^/]*:[^/]*@|https?:\/\/[^/]*@/.test(spec))
    throw new Refusal(
      'invalid_package',
      'The package must be a name with a version, or a URL with no credentials, such as git+https://host/sluice.git#COMMIT.',
    );
  return `# Make both jobs required checks, and give this file a code owner: a pull request can edit it.
# Add no "if" to a job and no path filter. GitHub counts a skipped job as passed.
name: Sluice

on:
  pull_request:
    # "edited" covers a change of base branch.
    types: [opened, synchronize, reopened, edited]

permissions:
  contents: read

env:
  SLUICE_PACKAGE: ${JSON.stringify(spec)}
  BASE: refs/remotes/origin/\${{ github.base_ref }}

jobs:
  # Runs nothing from the pull request, so its code cannot tamper with this verdict.
  approval:
    name: Sluice approval
${prepare}
      - name: Decide all that needs no command
        run: |
          ${sluice} gate --base "$BASE" --format json > "$RUNNER_TEMP/gate.json" || true
          cd "$RUNNER_TEMP"
          node - <<'SCRIPT'
          const { error, reasons = [], signing_required } = require('./gate.json');
          const forOtherJob = /^[a-z]+_not_run$|^check_waived$|^void_approval$/;
          const open = error ? [error] : reasons.filter(({ code }) => !forOtherJob.test(code));
          for (const { message, next_step = '' } of open) console.log('-', JSON.stringify(message), next_step);
          // Until the base has signers, a verdict is only reported. What was not checked always fails.
          if (error || open.some(({ decision }) => signing_required || decision === 'unchecked')) process.exitCode = 1;
          SCRIPT

  # Runs the base's verify commands on the pull request's code. Give it no secrets.
  gate:
    name: Sluice gate
${prepare}
      # Install what your verify commands need here.
      - name: Review
        continue-on-error: true
        run: |
          ${sluice} review --base "$BASE"
      - name: Gate
        run: |
          ${sluice} gate --ci --base "$BASE"
      - name: Show the findings
        if: \${{ !cancelled() }}
        continue-on-error: true
        run: |
          ${sluice} findings list --base "$BASE" --format github
`;
}
