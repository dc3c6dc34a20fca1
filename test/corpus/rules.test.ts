import { expect, test } from 'vitest';
import { coderabbitFormat } from '../../server/src/core/formats/coderabbit/config';
import { copilotFormat } from '../../server/src/core/formats/copilot/instructions';
import { formats } from '../../server/src/core/formats/criteria-formats';
import { cursorFormat } from '../../server/src/core/formats/cursor/rule';
import { corpusPaths, corpusText, problemsIn, readCorpus } from '../support/corpus';

test('all 191 Copilot instructions load', () => {
  const files = readCorpus('awesome-copilot', copilotFormat, '.instructions.md');
  expect(files).toHaveLength(191);
  expect(problemsIn(files, 'error')).toEqual([]);
});

test('all 257 Cursor rules load with their globs, though most are not YAML', () => {
  const files = readCorpus('awesome-cursorrules', cursorFormat, '.mdc');
  expect(files.filter(({ globs }) => globs.length > 0)).toHaveLength(257);
  expect(problemsIn(files, 'error')).toEqual([]);
  expect(problemsIn(files, 'warning').map(([, code]) => code)).toEqual(['globs-ignored']);
});

test('of 47 CodeRabbit configs, only the one that is not YAML is refused', () => {
  const files = readCorpus('awesome-coderabbit', coderabbitFormat, '.yaml');
  expect(files).toHaveLength(47);
  expect(problemsIn(files, 'error')).toEqual([
    ['configs/docs/coderabbit-docs-review.yaml', 'yaml-syntax', '"'],
  ]);
});

test.each(['river-review', 'awesome-copilot', 'awesome-cursorrules', 'awesome-coderabbit'])(
  '%s: no reader throws on a file, even one of another host',
  set => {
    for (const path of corpusPaths(set).filter(path => /\.(mdc?|yaml)$/.test(path))) {
      const source = { path, text: corpusText(set, path) };
      for (const format of formats) expect(() => format.read(source, {}), path).not.toThrow();
    }
  },
);
