import {
  type WorkflowSettings,
  checksFile,
  checksScript,
  commentScript,
  findingsCommand,
  gateCommand,
  indented,
  install,
  modelVariables,
  reviewScript,
} from './jobs';

export const gitlabTemplatePath = '.gitlab/sluice.yml';

const prepare = [
  'RUNNER_TEMP=$(mktemp -d)',
  install,
  'export PATH="$RUNNER_TEMP/sluice/bin:$PATH"',
  'PR=$CI_MERGE_REQUEST_IID',
  'BASE=refs/remotes/origin/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME',
  'git fetch --quiet --no-tags origin "+refs/heads/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME:$BASE"',
  '# Approvals are for the head, and not for a trial merge.',
  'git checkout --quiet -B "$CI_MERGE_REQUEST_SOURCE_BRANCH_NAME" "${CI_MERGE_REQUEST_SOURCE_BRANCH_SHA:-$CI_COMMIT_SHA}"',
];

const downloadChecks = [
  'api() { curl --silent --show-error --fail --location --max-time 120 --oauth2-bearer "$SLUICE_TRACKER_TOKEN" "$CI_API_V4_URL/projects/$CI_PROJECT_ID/$1"; }',
  `job_id() { node -p "JSON.parse(fs.readFileSync(0)).find(job => job.name === 'sluice checks')?.id ?? ''"; }`,
  'page=1 job=',
  'while [ -z "$job" ] && jobs=$(api "pipelines/$CI_PIPELINE_ID/jobs?per_page=100&page=$page") && [ "$jobs" != "[]" ]; do',
  '  job=$(printf %s "$jobs" | job_id) page=$((page + 1))',
  'done',
  'mkdir "$RUNNER_TEMP/checks"',
  `api "jobs/$job/artifacts/sluice-checks.json" > ${checksFile} || true`,
];

export function gitlabTemplate(settings: WorkflowSettings): string {
  const variables = [
    ...modelVariables(settings),
    `SLUICE_PACKAGE: ${JSON.stringify(settings.sluicePackage)}`,
    'SLUICE_TRACKER: gitlab',
    'GIT_STRATEGY: clone',
    'GIT_DEPTH: "0"',
  ];
  return `# Include this file in .gitlab-ci.yml, and give both a code owner: a merge request can edit them.
# Limit SLUICE_API_KEY, SLUICE_CI_KEY and SLUICE_TRACKER_TOKEN to the environment "sluice", or every job gets them.
.sluice:
  image: node:22
  # A default cache or before_script would bring the change's code into the jobs that hold secrets.
  inherit:
    default: false
    variables: false
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
      when: always
  timeout: 30m
  variables:
${indented(variables, 4)}
  before_script:
    - |
${indented(prepare, 6)}

# Runs the base's scanners and tests on the merge request's code.
sluice checks:
  extends: .sluice
  needs: []
  script:
    # Install what your scanners and tests need here.
    - |
${indented([...checksScript, `mv -fT ${checksFile} sluice-checks.json`], 6)}
  artifacts:
    paths: [sluice-checks.json]

# These take one file from the API. An artifact that the runner unpacks could replace files and set variables.
.sluice-with-secrets:
  extends: .sluice
  environment:
    name: sluice
    action: access
  resource_group: sluice-$CI_MERGE_REQUEST_IID
  before_script:
    - !reference [.sluice, before_script]
    - |
${indented(downloadChecks, 6)}

sluice review:
  extends: .sluice-with-secrets
  needs:
    - { job: sluice checks, artifacts: false }
  script:
    - |
      TITLE=$CI_MERGE_REQUEST_TITLE BODY=$CI_MERGE_REQUEST_DESCRIPTION
      git remote set-url --push origin "\${CI_PROJECT_URL%%://*}://sluice:$SLUICE_TRACKER_TOKEN@\${CI_PROJECT_URL#*://}.git"
${indented(reviewScript, 6)}

sluice gate:
  extends: .sluice-with-secrets
  needs:
    - { job: sluice checks, artifacts: false }
    - { job: sluice review, artifacts: false }
  script:
    - |
${indented(commentScript, 6)}
      ${findingsCommand('gitlab')} > "$RUNNER_TEMP/quality.json" || true
      status=0
      ${gateCommand} || status=$?
      # Any earlier, and this file would be part of the change.
      mv -fT "$RUNNER_TEMP/quality.json" sluice-quality.json
      exit $status
  artifacts:
    when: always
    reports:
      codequality: sluice-quality.json
`;
}
