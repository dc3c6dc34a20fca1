import { expect, test } from 'vitest';
import { project } from '../../../support/approvals';
import { eventually, startServer, uriOf } from '../../../support/language-server';
import { reviewerReply } from '../../../support/model-server';
import { blocker, code } from '../app/support';

test('outlines precedents, links a finding to one, flags a rewrite and records through a previewed edit', async () => {
  const rules = '# Precedents\n\n## [SEC-001] No eval\n- Decision: Never.\n';
  const repo = project({ 'logs/active_rules.md': rules, 'logs/judgments.md': 'One.\n' }).write(code);
  const { findings } = await repo.import(reviewerReply([{ ...blocker, perspective_id: 'SEC-001' }]));
  expect(findings[0].cites_unfired_rule).toBe(false);
  const workspaceEdit = {
    documentChanges: true,
    resourceOperations: ['create'],
    changeAnnotationSupport: {},
  };
  const server = await startServer([repo.root], { capabilities: { workspace: { workspaceEdit } } });
  const [rulesPath, judgmentsPath] = [repo.path('logs/active_rules.md'), repo.path('logs/judgments.md')];

  await eventually(() => server.diagnostics(repo.path('src/run.js'))?.[0]?.relatedInformation).toMatchObject([
    {
      message: 'Precedent SEC-001: No eval',
      location: { uri: uriOf(rulesPath), range: { start: { line: 2 } } },
    },
  ]);
  await server.open(rulesPath, rules);
  expect(
    await server.request('textDocument/documentSymbol', { textDocument: { uri: uriOf(rulesPath) } }),
  ).toMatchObject([{ name: 'SEC-001 No eval' }]);
  await server.open(judgmentsPath, 'Two.\n');
  await eventually(() => server.diagnostics(judgmentsPath)).toMatchObject([{ code: 'judgments-rewritten' }]);

  const edits = [];
  server.connection.onRequest('workspace/applyEdit', ({ edit }) => ({ applied: edits.push(edit) > 0 }));
  const step = answers =>
    server.request('sluice/recordPrecedent', { root: uriOf(repo.root), id: findings[0].id, answers });
  const answers = { verdict: 'reject', reason: 'Unsafe.', topic: 'SEC', decision: 'Stop it.', procedure: '' };
  expect(await step({ ...answers, topic: 'no topic' })).toMatchObject({
    question: { key: 'topic', complaint: expect.any(String) },
  });
  expect(await step(answers)).toMatchObject({ kind: 'recorded', id: 'SEC-002' });
  expect(edits).toMatchObject([{ changeAnnotations: { precedent: { needsConfirmation: true } } }]);
  expect(edits[0].documentChanges[0]).toMatchObject({
    kind: 'create',
    uri: uriOf(repo.path('evals/cases/fail/SEC-002.diff')),
  });
  expect(repo.read('logs/active_rules.md')).toBe(rules);
});
