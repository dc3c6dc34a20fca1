import { chmodSync, readFileSync } from 'node:fs';
import { delimiter } from 'node:path';
import { x } from 'tinyexec';
import { expect, test } from 'vitest';
import { TestFolder, cli, repository } from '../support/repository';

const [, setup] = /```lua\r?\n([^]*?)```/.exec(readFileSync('docs/reference/editors.md', 'utf8'));

// Neovim counts columns in bytes. Turning them back into UTF-16 units shows that it placed them rightly.
const report = `
local wanted = tonumber(vim.env.PROBLEMS)
vim.wait(40000, function() return #vim.diagnostic.get() >= wanted end, 20)
local function column(buffer, line, byte)
  vim.fn.bufload(buffer)
  return vim.str_utfindex(vim.api.nvim_buf_get_lines(buffer, line, line + 1, true)[1], 'utf-16', byte) + 1
end
io.stdout:write(vim.json.encode(vim.tbl_map(function(found)
  return {
    file = vim.fn.fnamemodify(vim.api.nvim_buf_get_name(found.bufnr), ':.'),
    line = found.lnum + 1,
    column = column(found.bufnr, found.lnum, found.col),
    end_line = found.end_lnum + 1,
    end_column = column(found.bufnr, found.end_lnum, found.end_col),
    severity = ({ 'error', 'warning', 'info' })[found.severity],
    code = found.code,
    message = found.message,
  }
end, vim.diagnostic.get())))
`;

test('Neovim, set up as the manual says, gets the problems that check reports', async () => {
  const repo = repository({
    'db/1.sql': '',
    '.sluice/perspectives.json':
      '\uFEFF{ "pack_id": "a", "version": "1.0.0",\r\n"perspectives": [{ "id": "A", "name": "金額😀", "trigger_paths": ["db/*.{sql}", "lib/**"] }] }\r\n',
    '.agents/skills/a/SKILL.md': '---\nname: a\ndescription: Use when: tests fail\n---\n',
  });
  const { problems } = await repo.json('check');
  expect(problems.map(({ severity }) => severity)).toEqual(['error', 'warning', 'info']);

  const home = new TestFolder().write({
    'init.lua': setup,
    'report.lua': report,
    'bin/sluice': '#!/bin/sh\nexec "$SLUICE_NODE" "$SLUICE_CLI" "$@"\n',
  });
  chmodSync(home.path('bin/sluice'), 0o755);
  const folders = ['CONFIG', 'DATA', 'STATE', 'CACHE'].map(name => [`XDG_${name}_HOME`, home.root]);
  const env = {
    ...Object.fromEntries(folders),
    PATH: home.path('bin') + delimiter + process.env.PATH,
    SLUICE_NODE: process.execPath,
    SLUICE_CLI: cli,
    PROBLEMS: String(problems.length),
  };
  const { stdout, stderr } = await x(
    'nvim',
    [
      '--headless',
      '-n',
      '-u',
      home.path('init.lua'),
      '.sluice/perspectives.json',
      '-S',
      home.path('report.lua'),
      '-c',
      'qall!',
    ],
    { stdin: '', nodeOptions: { cwd: repo.root, env } },
  );
  expect(stderr).toBe('');
  const seen = JSON.parse(stdout).sort(
    (left, right) => left.file.localeCompare(right.file) || left.column - right.column,
  );
  expect(problems).toMatchObject(seen);
});
