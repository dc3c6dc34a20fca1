import {
  type ForgeName,
  type WorkflowSettings,
  checksScript,
  commentScript,
  findingsCommand,
  gateCommand,
  indented,
  install,
  modelVariables,
  reviewScript,
} from './jobs';

type Host = Exclude<ForgeName, 'gitlab'>;

/** A forge reads only the first of its folders that exists. */
export const workflowFolders: Readonly<Record<Host, readonly [string, ...string[]]>> = {
  github: ['.github/workflows'],
  gitea: ['.gitea/workflows', '.github/workflows'],
  forgejo: ['.forgejo/workflows', '.gitea/workflows', '.github/workflows'],
};

const expression = (text: string): string => `\${{ ${text} }}`;

// Sluice prints the change's text, and a runner obeys any printed line that starts with two colons.
const stopCommands = 'echo "::stop-commands::$RANDOM$RANDOM$RANDOM$RANDOM"';

const queuedPullRequest = `PR=\${PR:-$(echo "\${GITHUB_REF##*/pr-}" | cut -d - -f 1)}`;

/** `action` is Sluice's repository on GitHub, with a commit. */
export function actionsWorkflow(host: Host, settings: WorkflowSettings, action: string | undefined): string {
  const isGitHub = host === 'github';
  // The others' runners are older, and GitHub's later artifact actions refuse any other server.
  const [checkout, node, upload, download] = isGitHub ? ['v5', 'v5', 'v6', 'v7'] : ['v4', 'v4', 'v3', 'v3'];
  const only = (...lines: string[]): string[] => (isGitHub ? lines : []);
  const script = (lines: readonly string[]): string =>
    indented([stopCommands, ...only(queuedPullRequest), ...lines], 10);

  const prepare = (keepsToken: boolean): string => `    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/setup-node@${node}
        with:
          node-version: 22
${
  action === undefined
    ? `      - name: Install Sluice
        run: |
          ${install}
          echo "$RUNNER_TEMP/sluice/bin" >> "$GITHUB_PATH"`
    : `      - uses: ${action}`
}
      - uses: actions/checkout@${checkout}
        with:
          # Approvals are for the head, and not for a trial merge.
          ref: ${expression('github.event.pull_request.head.sha || github.sha')}
          fetch-depth: 0
          persist-credentials: ${String(keepsToken)}
      - run: git checkout --quiet -B "$BRANCH"`;
  const artifact = `        with:
          name: sluice-checks
          path: ${expression('runner.temp')}/checks`;
  const downloadChecks = `      - uses: actions/download-artifact@${download}
        continue-on-error: true
${artifact}`;
  const baseRef = "format('refs/remotes/origin/{0}', github.base_ref)";

  const triggers = [
    'pull_request:',
    '  # "edited" covers a change of description or of base branch.',
    '  types: [opened, synchronize, reopened, edited]',
    ...only('merge_group:'),
  ];
  const variables = [
    ...modelVariables(settings),
    ...(action === undefined ? [`SLUICE_PACKAGE: ${JSON.stringify(settings.sluicePackage)}`] : []),
    `PR: ${expression('github.event.pull_request.number')}`,
    `BRANCH: ${expression('github.head_ref || github.ref_name')}`,
    `BASE: ${expression(`github.event.merge_group.base_sha || ${baseRef}`)}`,
  ];
  const tracker = [
    `SLUICE_TRACKER: ${host}`,
    ...(isGitHub
      ? []
      : [
          `SLUICE_TRACKER_URL: ${expression('github.server_url')}`,
          `SLUICE_TRACKER_PROJECT: ${expression('github.repository')}`,
        ]),
    `SLUICE_TRACKER_TOKEN: ${expression('github.token')}`,
  ];
  const ciKey = `SLUICE_CI_KEY: ${expression('secrets.SLUICE_CI_KEY')}`;

  return `# Make "Sluice gate" a required check, and give this file a code owner: a pull request can edit it.
# Add no path filter, and leave the gate's "if" as it is: a skipped job counts as passed.
name: Sluice

on:
${indented(triggers, 2)}

concurrency: sluice-${expression('github.event.pull_request.number || github.ref')}

permissions:
  contents: read

env:
${indented(variables, 2)}

jobs:
  # Runs the base's scanners and tests on the pull request's code. Give it no secrets.
  checks:
    name: Sluice checks
${prepare(false)}
      # Install what your scanners and tests need here.
      - name: Run the checks
        run: |
${indented(checksScript, 10)}
      - uses: actions/upload-artifact@${upload}
${[artifact, ...only('          overwrite: true')].join('\n')}

  # The next two hold secrets. Add no step to them that runs anything from the pull request.
  review:
    name: Sluice review
    needs: checks
    if: ${expression(isGitHub ? '!cancelled()' : 'always()')}
    permissions:
      # To keep its signed runs under refs/sluice.
      contents: write
${prepare(true)}
${downloadChecks}
      - name: Review
        env:
          SLUICE_API_KEY: ${expression('secrets.SLUICE_API_KEY')}
          ${ciKey}
          TITLE: ${expression('github.event.pull_request.title')}
          BODY: ${expression('github.event.pull_request.body')}
        run: |
${script(reviewScript)}

  gate:
    name: Sluice gate
    needs: [checks, review]
    if: ${expression('always()')}
    permissions:
      contents: read
      pull-requests: write
${prepare(true)}
${downloadChecks}
      - name: Comment and decide
        env:
${indented([ciKey, ...tracker], 10)}
        run: |
${script([...commentScript, gateCommand])}
${isGitHub ? annotations : ''}`;
}

const annotations = `      - name: Annotate a fork, whose token cannot comment
        if: ${expression('!cancelled() && github.event.pull_request.head.repo.fork')}
        continue-on-error: true
        run: ${findingsCommand('github')}
`;
