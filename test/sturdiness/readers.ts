// Every reader, with valid samples. `read` gives what it made of a text, and asserts what must hold for any.
import assert from 'node:assert/strict';
import { braceExpand } from 'minimatch';
import { splitCommand } from '../../server/src/core/base/commands';
import { applyEdits } from '../../server/src/core/base/span';
import { plainText } from '../../server/src/core/code/facts';
import { languageOf } from '../../server/src/core/code/languages';
import { dependenciesIn } from '../../server/src/core/code/manifests';
import { parseFrontmatter } from '../../server/src/core/documents/frontmatter';
import { parseSimpleYaml } from '../../server/src/core/documents/yaml-simple';
import { parseFullYaml } from '../../server/src/core/documents/yaml-tree';
import { readTestDesign } from '../../server/src/core/evidence/test-design';
import { readApprovalFile } from '../../server/src/core/formats/approval/approval-file';
import { formats } from '../../server/src/core/formats/criteria-formats';
import { splitDiff } from '../../server/src/core/formats/diff/unified-diff';
import { readJunit } from '../../server/src/core/formats/junit/read';
import { readLessonsFile } from '../../server/src/core/formats/lessons/lessons-file';
import { readLineCoverage } from '../../server/src/core/formats/line-coverage/read';
import { readPilotConfig } from '../../server/src/core/formats/pilot/config';
import { readers as reportReaders, readReport } from '../../server/src/core/formats/reports';
import { entriesIn } from '../../server/src/core/formats/river/reports/memory';
import { excessCost, lintGlob } from '../../server/src/core/globs/glob-lint';
import { PathIndex } from '../../server/src/core/globs/path-index';
import { ecosystems } from '../../server/src/core/related/related-tests';
import { readCheckAnswer } from '../../server/src/core/review/blocker-check/answer';
import { readPlan } from '../../server/src/core/review/plan';
import { parseBundle } from '../../server/src/core/runs/bundle';
import { verifyChain } from '../../server/src/core/runs/chain';
import { verifyReceipt } from '../../server/src/core/runs/receipt';
import { scanSecrets } from '../../server/src/core/secrets/scan';
import { proposeCommands } from '../../server/src/core/setup/test-runners';
import { fromPackage, packagesIn } from '../../server/src/extras/growth/core/packages';
import { parseState } from '../../server/src/extras/growth/core/state';
import { parseResult } from '../../server/src/extras/publishing/core/handoff';
import { parseLedger } from '../../server/src/extras/publishing/core/ledger';
import { Aliases } from '../../server/src/extras/trace/core/aliases';
import { readIssueFile } from '../../server/src/extras/trackers/core/issue-file';
import { parseSnapshot } from '../../server/src/extras/trackers/core/snapshot';
import { githubToken, password } from '../core/secrets/samples';
import { changeOf, parser } from '../support/code';
import { record } from '../support/findings';
import { ruleSamples } from '../support/rule-samples';
import { criteria, fixture, fixturesIn, json, manifests, reports, sources } from './samples';

/** Every span in a result, at any depth, that is about this text and not one that it inherits from. */
export function spansIn(result, path?) {
  const found = [];
  const seen = new Set([result]);
  for (const value of seen) {
    if (typeof value?.start === 'number' && typeof value.end === 'number') found.push(value);
    else if (typeof value === 'object' && value !== null && (value.file ?? path) === (path ?? value.file))
      for (const [key, child] of Object.entries(value))
        if ((key !== 'schema' && key !== 'value') || child?.span) seen.add(child);
  }
  return found;
}

const errorsOf = ({ problems }) => problems.filter(({ severity }) => severity === 'error');

function checkFixes(read, text, { problems }) {
  const isYaml = ({ code }) => code.startsWith('yaml-');
  for (const { message, fixes } of problems.slice(0, 3)) {
    const same = list => list.filter(other => other.message === message).length;
    for (const { edits, automatic } of fixes) {
      const fixed = applyEdits(text, edits);
      assert.notEqual(fixed, text, `A fix changes nothing: ${message}`);
      if (!automatic) continue;
      const after = read(fixed).problems;
      assert(same(after) < same(problems), `An automatic fix leaves its problem: ${message}`);
      assert(problems.some(isYaml) || !after.some(isYaml), `An automatic fix breaks the YAML: ${message}`);
    }
  }
}

/** A path that the glob matches. */
const exampleOf = glob => glob.replace(/[!?]\(.*?\)|\*+/g, part => (part[0] === '?' ? '' : 'a'));

const criteriaReaders = formats.map(format => {
  const paths = [
    ...format.locations.flatMap(glob => braceExpand(glob)).map(exampleOf),
    ...ruleSamples.flatMap(([kind, path]) => (kind === format.kind ? [path] : [])),
  ];
  const readAt = path => text => format.read({ path, text }, {});
  return {
    name: format.kind,
    // Those in which it finds the most, since any text is a valid rule to most hosts.
    samples: () =>
      paths
        .flatMap(path =>
          criteria
            .map(text => ({ path, text, file: readAt(path)(text) }))
            .filter(({ file }) => errorsOf(file).length === 0)
            .map(({ file, ...sample }) => ({
              ...sample,
              found: spansIn({ ...file, problems: [], syntax: [] }, path).length + (file.evalCase ? 1 : 0),
              doubts: file.problems.length,
              keys: Object.values(file).flat().length,
            }))
            .sort(
              (left, right) =>
                right.found - left.found || right.keys - right.doubts - left.keys + left.doubts,
            )
            .slice(0, 2),
        )
        .concat(ruleSamples.flatMap(([kind, path, text]) => (kind === format.kind ? [{ path, text }] : []))),
    read(text, path) {
      const file = readAt(path)(text);
      checkFixes(readAt(path), text, file);
      return file;
    },
  };
});

const named = { source: { name: 'lint' } };
const reportFormats = reportReaders.map(({ format }) => ({
  name: `a ${format} report`,
  samples: () => reports.filter(text => readReport(text, named).report?.format === format),
  read(text) {
    for (const options of [{ isText: true }, { prompt: 'Review this.' }]) readReport(text, options);
    const { kind, message } = readReport(text, named);
    if (kind === 'refused') return assert.match(message, /\w/);
    const { stored } = record(text, { 'a.ts': 'x é😀\n' }, { options: named });
    assert.notEqual(stored.sources.length, 0);
    for (const { message, priority } of stored.findings)
      assert.match(`${priority} ${typeof message}`, /^P[0-3] string$/);
  },
}));

const files = { ...sources, ...manifests };
const filesWhere = matches =>
  Object.entries(files).flatMap(([path, text]) => (matches(path) ? [{ path, text }] : []));

const importScanners = ecosystems.map(ecosystem => ({
  name: `${ecosystem.name} imports`,
  samples: () => filesWhere(path => ecosystem.sources.test(path) || ecosystem.settings?.test(path)),
  read(text, damagedPath) {
    const texts = pattern =>
      filesWhere(path => pattern?.test(path)).map(({ path, text: own }) => [
        path,
        plainText(path === damagedPath ? text : own),
      ]);
    const scanned = new Map(texts(ecosystem.sources).map(([path, text]) => [path, ecosystem.scan(text)]));
    const graph = ecosystem.link({
      paths: new Set(Object.keys(files)),
      sources: [...scanned.keys()],
      scanned,
      settings: new Map(texts(ecosystem.settings)),
    });
    for (const [path, { imports }] of scanned) {
      graph.isTest(path);
      graph.implied(path);
      for (const specifier of imports) if (specifier !== null) graph.resolve(specifier, path);
    }
  },
}));

const codeFacts = Object.keys(sources).map(path => ({
  name: `the facts of ${path}`,
  samples: () => [sources[path]],
  async read(text) {
    await changeOf({ [path]: [sources[path], plainText(text)] });
    return parser.facts(languageOf(path).grammar, text);
  },
}));

const run = 'v1/store/runs/20261225-214547-a7b9c9';
const [head, events] = ['head.json', 'events.jsonl'].map(name => fixture(`${run}/${name}`));
const approvalPath = '.sluice/approvals/20261225-214547-a7b9c9.json';
const [approval] = fixturesIn('v1/approvals');
const tree = new PathIndex(Object.keys(files));
const frontmatters = ruleSamples.map(([, , text]) => text).filter(text => text.startsWith('---'));

/** These may refuse a text. */
const others = {
  frontmatter: [frontmatters, parseFrontmatter],
  'simple YAML, against the library': [
    [...frontmatters.map(text => text.split('---\n')[1]), fixture('learning/lessons-v1.yaml')],
    text => {
      const root = parseSimpleYaml(text, 0);
      if (root) assert.deepEqual(parseFullYaml(text, 0), { root, problems: [] });
      return root;
    },
  ],
  'a glob': [
    ['src/**/*.{ts,js}', '**/!(a|b)/[a-c]?*.@(x|y)', '{a,{b,c}/{1..3}}/\\*.c'],
    text => {
      const glob = { file: 'a', span: { start: 0, end: text.length }, text, pattern: text };
      if (!excessCost(text)) new PathIndex(['src/a.ts', `src/${'a/'.repeat(20)}b.x`]).matching(glob);
      return lintGlob(text, glob);
    },
  ],
  'a manifest': [
    filesWhere(path => path in manifests),
    (text, path) => {
      const settings = new Map([[path, text]]);
      packagesIn(tree, settings).forEach(fromPackage);
      proposeCommands({ files: tree.paths, settings, programs: new Set() });
      return dependenciesIn(path, text);
    },
  ],
  secrets: [
    [`token = "${githubToken}"\npassword: '${password}'\nurl=postgres://a:${password}@db/a\n`],
    text => scanSecrets('a.env', text),
  ],
  'a command': [['A=b npm test -- "a b" \'c\' d\\ e {tests}'], splitCommand],
  JUnit: [fixturesIn('test-reports', /^(?!cobertura).*\.xml$/), readJunit],
  'line coverage': [fixturesIn('test-reports', /^(cobertura|go\.|lcov)/), readLineCoverage],
  'a diff': [[fixture('learning/eval-case-v1.diff')], splitDiff],
  "a blocker's check": [
    [
      `<think>{}</think>So:\n${json({ verdict: 'wrong', reason: 'No.', lookups: [{ kind: 'search' }], quotes: [{ path: 'a', line: 1, code: 'b' }] })}`,
      json({ verdict: 'wrong', reason: 'No.', quotes: [{ path: 'a', side: 'old', line: 1, code: 'b' }] }),
    ],
    readCheckAnswer,
  ],
  'an approval': [[approval], text => readApprovalFile(approvalPath, text)],
  "an approval's statement": [
    [atob(JSON.parse(approval).payload)],
    text =>
      readApprovalFile(
        approvalPath,
        json({ ...JSON.parse(approval), payload: Buffer.from(text).toString('base64') }),
      ),
  ],
  'a receipt': [[fixture('v1/receipt.json')], text => verifyReceipt(text, 'key')],
  'an exported run': [[fixture('v1/run-export.json')], parseBundle],
  "a run's head": [[head], text => verifyChain(run.slice(-22), text, events)],
  "a run's events": [[events], text => verifyChain(run.slice(-22), head, text)],
  'a plan': [
    [
      json({
        riskLevel: 'Hill',
        files: [{ path: 'a', reason: 'b' }],
        verify: [{ command: 'npm test' }],
        questions: ['Why?'],
      }),
    ],
    readPlan,
  ],
  'a test design': [[fixture('v1/test-design.json')], readTestDesign],
  lessons: [[fixture('learning/lessons-v1.yaml')], readLessonsFile],
  "Pilot's config": [
    ['paths:\n  cases: qa/cases\nruntime:\n  fixture_paths: [a, b]\n  environment_confirmed: yes\n'],
    readPilotConfig,
  ],
  "River's memory": [
    [json({ entries: [{ id: 'a', type: 'suppression', context: { fingerprint: 'b' } }] })],
    entriesIn,
  ],
  'a file of issues': [
    [
      json({
        issues: [{ number: 1, title: 'A', body: 'B', state: 'open', labels: ['c'], pull_requests: [2] }],
      }),
    ],
    text => readIssueFile('issues.json', text),
  ],
  'synced issues': [[fixture('v1/issue-snapshot.json')], parseSnapshot],
  "an agent's result": [[fixture('v1/publish-result.json')], parseResult],
  'the ledger': [[fixture('v1/publishing/ledger.jsonl')], text => parseLedger(text, 1, 'publishing')],
  "the heartbeat's state": [[fixture('v1/growth-state.json')], text => parseState('state.json', text)],
  aliases: [[fixture('v1/aliases.jsonl')], text => new Aliases(text).merges],
};

export const readers = [
  ...criteriaReaders,
  ...reportFormats,
  ...importScanners,
  ...codeFacts,
  ...Object.entries(others).map(([name, [samples, read]]) => ({
    name,
    samples: () => samples,
    read: (text, path) => (path ? read(text, path) : read(text)),
    mayRefuse: true,
  })),
].map(reader => ({
  ...reader,
  samples: () => reader.samples().map(sample => (typeof sample === 'string' ? { text: sample } : sample)),
}));
