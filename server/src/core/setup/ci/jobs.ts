// What each job runs, in any CI system. The file for that system sets the variables and finds the checks' results.

export const forges = ['github', 'gitea', 'forgejo', 'gitlab'] as const;

export type ForgeName = (typeof forges)[number];

export interface WorkflowSettings {
  /** What `npm install` is given. */
  readonly sluicePackage: string;
  /** Both are empty until the team has chosen a model. */
  readonly model: string;
  readonly baseUrl: string;
}

export const checksFile = '"$RUNNER_TEMP/checks/run.json"';

const [base, pullRequest, requireReview] = ['--base "$BASE"', '--pr "$PR"', '${MODEL:+--require-review}'];
const pull = `sluice run pull ${pullRequest} ${base}`;
const importChecks = `sluice run import --untrusted ${base} ${checksFile}`;
const decidedBy = `${base} ${requireReview} --job-failed "$FAILED"`;

/** Outside the checkout, so that no .npmrc or package of the change has a say. */
export const install =
  '(cd "$RUNNER_TEMP" && npm install --global --prefix sluice --install-links --no-audit --no-fund -- "$SLUICE_PACKAGE")';

// Only the gate's last line decides. Whatever fails before it leaves a check or a review missing, which the gate says.

export const checksScript = [
  `sluice review ${base} || true`,
  'mkdir -p "$RUNNER_TEMP/checks"',
  `sluice run export > ${checksFile}`,
];

export const reviewScript = [
  'if [ -z "$SLUICE_CI_KEY" ]; then echo "SLUICE_CI_KEY is not set, so there is no review. A fork gets no secrets."; exit 0; fi',
  pull,
  `printf '%s\\n\\n%s\\n' "$TITLE" "$BODY" > "$RUNNER_TEMP/description"`,
  // Always a new run, since an approver's clone may have added to the last one.
  `sluice run start ${base} \${TITLE:+--requirement "$RUNNER_TEMP/description"} > /dev/null`,
  `${importChecks} || true`,
  `SLUICE_MODEL="$MODEL" SLUICE_BASE_URL="$MODEL_URL" sluice review --skip-commands ${base} || true`,
  `sluice run push ${pullRequest} ${base}`,
];

export const commentScript = [
  'FAILED=',
  `${pull} || FAILED="The review job's runs could not be read."`,
  // A fork's review job has stored nothing, and a checks job that died must not pass for one that found nothing.
  `${importChecks} || FAILED="The checks job left no results."`,
  `sluice comment ${pullRequest} ${decidedBy} || true`,
];

export const gateCommand = `sluice gate --ci ${decidedBy}`;

export const findingsCommand = (format: string): string => `sluice findings list ${base} --format ${format}`;

export const indented = (lines: readonly string[], columns: number): string =>
  lines.map(line => ' '.repeat(columns) + line).join('\n');

export const modelVariables = ({ model, baseUrl }: WorkflowSettings): string[] => [
  '# The reviewer, as provider/name, and its address if that is not the usual one. With a model, a review is required.',
  `MODEL: ${JSON.stringify(model)}`,
  `MODEL_URL: ${JSON.stringify(baseUrl)}`,
];
