import { expect, test } from 'vitest';
import { readIssueFile } from '../../../../server/src/extras/trackers/core/issue-file';

const read = value => readIssueFile('issues.json', typeof value === 'string' ? value : JSON.stringify(value));

test('reads the names that each tracker uses', () => {
  const { items } = read([
    {
      id: 900,
      number: 1,
      title: 'A',
      body: null,
      state: 'OPEN',
      labels: [{ name: 'bug' }, 'ui'],
      pull_request: null,
    },
    { index: '2', title: 'B', state: 'closed', html_url: 'page', url: 'api' },
    { id: 3, subject: 'C', description: 'Text', status: { name: 'Done', is_closed: true } },
    { id: 4, subject: 'D', status: { name: '進行中' } },
    { number: 5, title: 'E', pull_request: { draft: true } },
  ]);
  expect(items).toMatchObject([
    { kind: 'issue', number: 1, body: '', state: 'open', labels: ['bug', 'ui'] },
    { number: 2, state: 'closed', url: 'page' },
    { number: 3, title: 'C', body: 'Text', state: 'closed' },
    { number: 4, state: 'open' },
    { kind: 'pull_request', draft: true },
  ]);
});

test('reads a file with a byte order mark and CRLF', () => {
  expect(read('\uFEFF{\r\n"issues": [{"number": 1, "title": "課題"}]\r\n}\r\n').items).toHaveLength(1);
});

test.each([
  [{ issues: [{ number: 1, title: 'A' }, { title: 'B' }] }, 'at issues[1].number, expected a whole number'],
  [[{ number: 1, title: 7 }], 'at [0].title, expected string'],
  [[{ number: 1, title: 'A', state: 'clsoed' }], 'at [0].state, expected "open" or "closed"'],
  [[null], 'at [0], expected object'],
  [{ message: 'Bad credentials' }, 'at issues, expected array'],
  [{ issues: [], fetched_at: 'today' }, 'at fetched_at, expected a time'],
  [{ issues: [{ id: 1, subject: 'A' }], total_count: 40 }, 'it holds 1 of 40 issues'],
  ['[\n{"number": 1,,}]', 'it is not JSON (line 2)'],
  ['', 'it is not JSON'],
])('refuses %j whole', (value, fault) => {
  expect(() => read(value)).toThrow(`issues.json was not synced: ${fault}`);
});

test("reads GitLab's issues by the number that people see", () => {
  const entry = {
    id: 9001,
    iid: 4,
    title: 'Slow',
    description: 'Text',
    state: 'opened',
    web_url: 'https://git.example.test/4',
  };
  expect(readIssueFile('a.json', JSON.stringify([entry])).items).toMatchObject([
    { number: 4, body: 'Text', state: 'open', url: entry.web_url },
  ]);
});
