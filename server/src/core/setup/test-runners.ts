import { splitCommand } from '../base/commands';

/** What a project's files, and the folders of its tools, show without running anything. */
export interface RunnerFacts {
  readonly files: readonly string[];
  /** The text of those of `runnerSettings` that exist. */
  readonly settings: ReadonlyMap<string, string>;
  /** Those of `runnerPackages` that are installed. Absent before the first install. */
  readonly packages: ReadonlySet<string> | undefined;
  /** Those of `runnerPrograms` that are on the PATH. */
  readonly programs: ReadonlySet<string>;
  readonly pytest: { readonly command: string; readonly hasCov: boolean } | undefined;
}

export interface ProposedCommand {
  readonly runner: string;
  readonly command: string;
  /** What to install for a report that it cannot write yet. */
  readonly missing: readonly string[];
}

export const runnerPackages = ['jest-junit', '@vitest/coverage-v8', '@vitest/coverage-istanbul'];
export const runnerPrograms = ['gotestsum', 'cargo-llvm-cov'];
export const runnerSettings =
  /^(package\.json|(vite|vitest|jest)\.config\.\w+|pyproject\.toml|setup\.cfg|tox\.ini|pytest\.ini|\.coveragerc|(uv|poetry)\.lock|requirements[\w-]*\.txt)$/;

type Part = string | false;
const proposal = (runner: string, parts: readonly Part[], missing: readonly Part[]): ProposedCommand => ({
  runner,
  command: parts.filter(part => part !== false).join(' '),
  missing: missing.filter(part => part !== false),
});

/** A command for each test runner that the root of the project uses. */
export function proposeCommands(facts: RunnerFacts): ProposedCommand[] {
  return [javascript, python, go, rust].flatMap(propose => propose(facts) ?? []);
}

/** A threshold for the whole project would fail a run of some of its tests, so the command lifts any that is set. */
const mentions = ({ settings }: RunnerFacts, word: RegExp): boolean =>
  [...settings.values()].some(text => word.test(text));

interface PackageJson {
  readonly scripts?: { readonly test?: unknown };
  readonly dependencies?: object;
  readonly devDependencies?: object;
}

function manifestOf(text = ''): PackageJson {
  try {
    return (JSON.parse(text.trim()) as PackageJson | null) ?? {};
  } catch {
    // npm will say what is wrong with it.
    return {};
  }
}

function javascript(facts: RunnerFacts): ProposedCommand | undefined {
  const { scripts, dependencies, devDependencies } = manifestOf(facts.settings.get('package.json'));
  const script = typeof scripts?.test === 'string' ? scripts.test : '';
  const declared = new Set(Object.keys({ ...dependencies, ...devDependencies }));
  const has = (name: string): boolean => (facts.packages ?? declared).has(name);
  const runners = ['vitest', 'jest'];
  const runner =
    runners.find(name => script.split(/[\s/]/).includes(name)) ??
    (/\b(node|tsx)\b.* --test( |$)/.test(script) ? 'node' : runners.find(name => declared.has(name)));
  const start = facts.files.includes('.yarnrc.yml') ? 'yarn' : 'npx --no --';

  if (runner === 'vitest') {
    const provider = ['v8', 'istanbul'].find(name => has(`@vitest/coverage-${name}`));
    const measures = provider !== undefined;
    const thresholds = ['lines', 'functions', 'branches', 'statements'];
    return proposal(
      'Vitest',
      [
        `${start} vitest run --passWithNoTests --reporter=default --reporter=junit --outputFile.junit={junit}`,
        measures && `--coverage.enabled --coverage.provider=${provider} --coverage.reporter=lcovonly`,
        measures && '--coverage.reportOnFailure --coverage.reportsDirectory={coverage}',
        ...thresholds.map(
          name => measures && mentions(facts, /\bthresholds\b/) && `--coverage.thresholds.${name}=0`,
        ),
        '{tests}',
      ],
      [!measures && '@vitest/coverage-v8 for line coverage'],
    );
  }
  if (runner === 'jest')
    return proposal(
      'Jest',
      [
        has('jest-junit') && 'JEST_JUNIT_OUTPUT_FILE={junit}',
        `${start} jest --ci`,
        has('jest-junit') && '--passWithNoTests --reporters=default --reporters=jest-junit',
        '--coverage --coverageReporters=lcovonly --coverageDirectory={coverage}',
        mentions(facts, /\bcoverageThreshold\b/) && '--coverageThreshold={}',
        '--runTestsByPath {tests}',
      ],
      [!has('jest-junit') && "jest-junit for each test's result"],
    );
  return runner === 'node' ? nodeTest(script, start) : undefined;
}

function nodeTest(script: string, start: string): ProposedCommand {
  const split = splitCommand(script);
  const words = split.kind === 'argv' ? split.argv : [];
  const loaders =
    words.join(' ').match(/--(import|require|loader)[ =][\w@./-]+|--experimental-\w+-types/g) ?? [];
  const destinations = { spec: 'stdout', junit: '{junit}', lcov: '{coverage}' };
  return proposal(
    'node:test',
    [
      words[0] === 'tsx' ? `${start} tsx` : 'node',
      ...loaders,
      (words[0] === 'tsx' || loaders.length > 0) && '--enable-source-maps',
      '--test --experimental-test-coverage',
      ...Object.entries(destinations).map(
        ([name, to]) => `--test-reporter=${name} --test-reporter-destination=${to}`,
      ),
      '{tests}',
    ],
    [],
  );
}

function python(facts: RunnerFacts): ProposedCommand | undefined {
  const { files, settings, pytest } = facts;
  const hasTests = files.some(path => /(^|\/)(conftest|test_[^/]*|[^/]*_test)\.py$/.test(path));
  if (!mentions(facts, /\bpytest\b/) && !(hasTests && pytest)) return undefined;
  const manager = ['uv', 'poetry'].find(name => /^name = "pytest"/m.test(settings.get(`${name}.lock`) ?? ''));
  const measures = manager
    ? /^name = "pytest-cov"/m.test(settings.get(`${manager}.lock`) ?? '')
    : pytest?.hasCov === true;
  return proposal(
    'pytest',
    [
      measures && 'COVERAGE_FILE={scratch}/data',
      manager ? `${manager} run pytest` : (pytest?.command ?? 'pytest'),
      '--junitxml={junit}',
      measures && '--cov --cov-report=xml:{coverage} --cov-fail-under=0',
      '{tests}',
    ],
    [!measures && 'pytest-cov for line coverage'],
  );
}

function go({ files, programs }: RunnerFacts): ProposedCommand | undefined {
  if (!files.includes('go.mod')) return undefined;
  const reports = programs.has('gotestsum');
  return proposal(
    'go test',
    [
      reports ? 'gotestsum --junitfile={junit} --' : 'go test',
      '-coverpkg=./... -coverprofile={coverage} {tests}',
    ],
    [!reports && "gotestsum for each test's result"],
  );
}

/** Cargo selects tests by name and not by file, so it runs them all. */
function rust({ files, programs }: RunnerFacts): ProposedCommand | undefined {
  if (!files.includes('Cargo.toml')) return undefined;
  const measures = programs.has('cargo-llvm-cov');
  return proposal(
    'cargo test',
    [measures ? 'cargo llvm-cov --workspace --lcov --output-path {coverage}' : 'cargo test --workspace'],
    [!measures && 'cargo-llvm-cov for line coverage'],
  );
}
