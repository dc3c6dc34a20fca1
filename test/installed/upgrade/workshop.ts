// The repository that each build is driven in, through its command line alone.
import { join } from 'node:path';
import { vi, onTestFinished } from 'vitest';
import { blockers, receiptEnv, signer } from '../../support/approvals';
import { TestFolder, repository } from '../../support/repository';
import { okCase, scanner, skill, source } from '../../support/reviewing';
import { typing } from '../../support/terminal';

export function folderFor(build, root?) {
  for (const [name, value] of Object.entries({ ...receiptEnv, CI: '' })) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  return Object.assign(new TestFolder(root), { cli: join(build, 'dist/sluice.js') });
}

/** Like `json`, for a command that asks a person at a terminal. */
export async function confirmed(repo, answer, ...args) {
  const { exitCode, screen } = await typing(repo, `${answer}\r`, ...args, '--format', 'json');
  return { ...JSON.parse(screen.slice(screen.search(/^\{\r?$/m))), exitCode };
}

export const approve = (repo, run, ...flags) =>
  confirmed(repo, run.slice(-6), 'approve', run, '--reason', 'Read every line.', ...flags);

const pack = { schema_version: 1, version: '1.0.0' };
const limits = { technique_mapping: ['examples'], proves: 'These totals.', does_not_prove: 'Other totals.' };
const ownPacks = {
  '.sluice/perspectives.json': {
    ...pack,
    pack_id: 'team-review',
    perspectives: [
      { id: 'MONEY', name: '金額', llm_focus: ['Is every amount in cents?'], trigger_paths: ['src/**'] },
      { id: 'DOCS', name: 'Docs', llm_focus: ['Is it still true?'], trigger_paths: ['*.md'] },
    ],
    risk_rules: [{ paths: ['src/**'], level: 'Cliff', reason: 'It moves money.' }],
  },
  '.sluice/test-patterns.json': {
    ...pack,
    pack_id: 'team-tests',
    selection: { min: 1, max: 1, tie_break: 'definition_order' },
    change_classes: [{ id: 'code', trigger_paths: ['src/**'], min_required: ['UNIT', 'LOAD'] }],
    patterns: [
      { id: 'UNIT', name: 'Unit', evidence_level: 'fixture-unit', ...limits, command: 'node ok.cjs' },
      { id: 'LOAD', name: 'Load', evidence_level: 'data-bearing-local', ...limits },
    ],
  },
};

/** With a signer, a scanner, a skill and a case. Without `hasPacks`, the build's own packs apply. */
export function workshop(build, { hasPacks = true } = {}) {
  const { key, line } = signer();
  const repo = folderFor(build, repository().root);
  repo.git('config', 'user.signingkey', key);
  repo.commit({
    '.sluice/config.json': {
      base: 'main',
      gates: [{ id: 'lint', command: 'node lint.cjs', format: 'sarif' }],
    },
    '.sluice/allowed_signers': line,
    ...(hasPacks && ownPacks),
    ...skill('node ok.cjs'),
    ...okCase('total', 'node ok.cjs', { source: { issue_id: 1 } }),
    'ok.cjs': 'console.log("ok");\n',
    'lint.cjs': scanner(1),
    'README.md': 'A shop.\n',
    [source]: 'const total = 1;\n',
  });
  return repo;
}

/** Starts a branch that adds a line, and has a reviewer find a blocker and a lesser fault in it. */
export async function propose(repo, branch) {
  repo.git('switch', '--quiet', '--create', branch, 'main');
  repo.write({ [source]: `${repo.read(source)}const ${branch} = total * 0.1;\n` });
  const place = { perspective_id: 'MONEY', file: source, line: repo.read(source).split('\n').length - 1 };
  const report = blockers(
    { ...place, message: `The ${branch} is a float.`, suggested_replacement: `const ${branch} = 0;` },
    { ...place, perspective_id: 'totals', priority: 'P3', message: '名前が曖昧です。' },
  );
  const imported = await repo.json('findings', 'import', '-', {
    input: JSON.stringify({ ...report, unproven_scope: ['Rounding.'] }),
  });
  const idOf = priority => imported.findings.find(each => each.priority === priority).id;
  return { imported, blocker: idOf('P1'), nit: idOf('P3') };
}

export const triage = (repo, id, state) =>
  repo.json('findings', 'triage', id, state, '--reason', 'Looked at it.');

export function merge(repo, branch) {
  repo.git('switch', '--quiet', 'main');
  repo.git('merge', '--quiet', '--squash', branch);
  return repo.commit();
}
