import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { report } from '../../../../server/src/extras/metrics/app/report';
import { renderReport } from '../../../../server/src/extras/metrics/cli/report-text';
import { blockers, cliffFile, project } from '../../../support/approvals';
import { startServer, uriOf } from '../../../support/language-server';
import { damageRun, recordRun } from '../../../support/recorded-runs';

const message =
  '<script>alert(1)</script> 認証 | **bold** [link](https://example.test) @lead #12\n# \u001b[31m';
const pack = name => ({
  pack_id: 'shop',
  version: '1.0.0',
  perspectives: [{ id: 'SHOP-1', name, trigger_paths: ['src/**'] }],
});
const render = async (repo, topic, format) => renderReport(await report(await repo.exact(), topic), format);

test("a run's report keeps a finding as text in every format, and outlives its change", async () => {
  const repo = project().write({ [cliffFile]: 'one\ntwo\n' });
  await repo.import(blockers({ file: cliffFile, line: 2, message, perspective_id: message }));

  const page = await render(repo, { kind: 'run' }, 'html');
  expect(page).toContain('&#60;script&#62;alert(1)&#60;/script&#62; 認証');
  expect(page).toContain('default-src &#39;none&#39;');
  expect(page).not.toMatch(/<script|<a |style=/);
  for (const kind of ['run', 'trend']) {
    const rendered = new MarkdownIt({ html: true }).render(await render(repo, { kind }, 'markdown'));
    expect(rendered).toContain('&lt;script&gt;alert(1)&lt;/script&gt; 認証 | **bold**');
    expect(rendered).toContain('<code>@lead</code> <code>#12</code>');
    expect(rendered).not.toMatch(/<script|<a /);
    expect(await render(repo, { kind }, 'text')).not.toContain('\u001b');
  }
  expect(await render(repo, { kind: 'run' }, 'markdown')).toContain('Gate: **Blocked**');

  const [{ id, run_id }] = await repo.findings();
  await repo.write({ [cliffFile]: 'zero\none\ntwo\n' }).triage(id, 'false_positive');
  expect(JSON.parse(await render(repo, { kind: 'run', run: run_id }, 'json'))).toMatchObject({
    schema_version: 1,
    stale: true,
    decision: null,
    findings: [{ id, line: 2, triage: 'false_positive' }],
  });
});

test('a run that is damaged from its start is reported as that alone', async () => {
  const repo = project();
  const run = await recordRun(repo, '2026-03-02T09:00', {});
  damageRun(repo, run);
  const markdown = await render(repo, { kind: 'run', run }, 'markdown');
  expect(markdown).toContain('This run is damaged');
  expect(markdown).not.toContain('Findings');
});

test('--check fails until the page of the packs is written, and again when a pack changes', async () => {
  const repo = project({ '.sluice/perspectives.json': pack('お金') });
  const check = (...rest) => repo.sluice('report', '--packs', '--check', 'docs/packs.html', ...rest);
  expect(await check()).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('does not exist') });

  await repo.sluice('report', '--packs', '--output', 'docs/packs.html');
  expect(repo.read('docs/packs.html')).toMatch(/^<!doctype html>.*お金/s);
  repo.write({ 'docs/packs.html': `\uFEFF${repo.read('docs/packs.html').replaceAll('\n', '\r\n')}` });
  expect((await check()).exitCode).toBe(0);

  repo.write({ '.sluice/perspectives.json': pack('Money') });
  expect(await check('--format', 'json')).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('"up_to_date": false'),
  });

  repo.write({ '.sluice/perspectives.json': '{' });
  await expect(render(repo, { kind: 'packs' }, 'html')).rejects.toMatchObject({ code: 'broken_pack' });
});

test('the editor gets the trend while the branch has no run, and the page that it asks for', async () => {
  const repo = project();
  const server = await startServer([repo.root]);
  const title = async topic =>
    (await server.request('sluice/report', { root: uriOf(repo.root), topic })).title;
  expect(await title(undefined)).toMatch(/^Review trend/);
  await expect(title({ kind: 'run' })).rejects.toThrow('no run yet');
  const run = await recordRun(repo, '2026-03-02T09:00', {});
  expect(await title(undefined)).toContain(`Run ${run.slice(-6)}`);
  expect(await title({ kind: 'packs' })).toBe('Review packs');
});
