import { expect, test } from 'vitest';
import { parse } from 'yaml';
import {
  frameworkRunsGate,
  lefthookRunsGate,
  lefthookTakesPreCommit,
  withLefthookCommand,
} from '../../../server/src/core/setup/hook-managers';
import {
  forwardingHook,
  ownHookOf,
  withBlock,
  withoutBlock,
} from '../../../server/src/core/setup/hook-script';

const bytesOf = text => Buffer.from(text).toString('latin1');
const parsed = bytes => parse(Buffer.from(bytes, 'latin1').toString()) ?? {};
const savedWays = text => [text, `\uFEFF${text.replaceAll('\n', '  \r\n')}`].map(bytesOf);

test.each([
  '',
  '# 自分用…\n',
  'pre-push:\n  jobs:\n    - run: |\n        test\n',
  'pre-commit:\n    parallel: true # 速い\ncolors: false\n',
  'pre-commit:\n  commands:\n    # Slow.\n    lint:\n      skip: true\n',
])('the gate joins the lefthook config %j, and leaves it as it was', text => {
  for (const config of text ? savedWays(text) : ['']) {
    const edited = withLefthookCommand(config);
    expect(parsed(edited)).toMatchObject(parsed(config));
    expect(parsed(edited)['pre-commit'].commands.sluice.run).toContain('sluice gate --hook');
    // On Windows, lefthook would end the command at the first of these.
    expect(parsed(edited)['pre-commit'].commands.sluice.run).not.toMatch(/["\\]/);
    expect([withLefthookCommand(edited), withoutBlock(edited)]).toEqual([edited, config]);
    expect(lefthookRunsGate(edited)).toBe(false);
  }
});

test.each([
  'pre-commit: { parallel: true }\n',
  'pre-commit:\n  commands:\n    sluice:\n      skip: true\n',
  '- a list\n',
  'pre-commit: [\n',
])('the lefthook config %j is not edited', text => {
  expect(withLefthookCommand(text)).toBeUndefined();
});

test.each([
  ['pre-commit:\n  jobs:\n    - run: npx sluice gate --hook\n', true, true],
  ['[pre-commit.commands.a]\nrun = "lint"\n', true, false],
  ['{"pre-commit": {}}', true, false],
  ['# pre-commit:\n#   run: sluice gate --hook\npre-push:\n', false, false],
])('reads the lefthook config %j', (text, takes, runs) => {
  for (const config of savedWays(text))
    expect([lefthookTakesPreCommit(config), lefthookRunsGate(config)]).toEqual([takes, runs]);
});

test.each([
  ['id: sluice', true],
  ['id: sluice-system\n        stages: [pre-commit]', true],
  ['id: sluice\n        stages: [manual]', false],
  ['id: ours\n        entry: npx sluice gate --hook', true],
  ['id: sluice\n        entry: sluice check', false],
])('whether the pre-commit framework runs the gate with %j', (hook, runs) => {
  for (const config of savedWays(`repos:\n  - repo: a\n    hooks:\n      - ${hook}\n`))
    expect(frameworkRunsGate(config)).toBe(runs);
});

test('the hook that the first release wrote is still known', () => {
  const released =
    '#!/bin/sh\n# Written by "sluice hook install".\n[ ! -x "$0-before-sluice" ] || exec "$0-before-sluice" "$@"\n';
  expect([ownHookOf(withBlock(released)), ownHookOf(`${released}lint\n`)]).toEqual([
    forwardingHook,
    undefined,
  ]);
});
