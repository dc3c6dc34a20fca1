import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import type { Workspace } from '../../app/workspace/workspace';
import { limits } from '../../core/base/limits';
import { Refusal } from '../../core/base/refusal';
import { hasErrors } from '../../core/documents/problems';
import {
  type HeadOptions,
  type RiverFilterOptions,
  formatOption,
  scopeFlags,
  scopeOf,
  withHead,
  withRiverFilter,
} from '../options';
import { type Session, exitCodes } from '../session';

interface PreviewFlags extends HeadOptions, RiverFilterOptions {
  readonly files?: string[];
  readonly filesFrom?: string;
  readonly related?: true;
  readonly verbose?: true;
}

export function addPreview(program: Command, session: Session): void {
  withRiverFilter(
    withHead(program.command('preview').description('show which rules and tests fire for a change, and why')),
  )
    .addOption(
      new Option('--files <paths...>', 'try these paths in place of a real change').conflicts([
        ...scopeFlags,
        'head',
      ]),
    )
    .addOption(
      new Option('--files-from <file>', 'the same, one path a line ("-" reads standard input)').conflicts([
        ...scopeFlags,
        'head',
      ]),
    )
    .option('--related', 'find related tests even in a very large repository')
    .option('--verbose', 'list every match, rule, test pattern and pack, and why rules do not fire')
    .addOption(formatOption())
    .action(async (options: PreviewFlags) => {
      const readAhead = !(options.staged ?? options.head ?? options.files ?? options.filesFrom);
      const workspace = await session.workspace({ readAhead });
      const { preview } = await import('../../app/criteria/preview');
      const { previewText } = await import('../text/preview');
      const report = await preview(workspace, {
        scope: scopeOf(options),
        head: options.head,
        files: await hypotheticalPaths(session, workspace, options),
        related: options.related ? 'always' : 'if-quick',
        phase: options.phase,
        contexts: options.context,
      });
      session.present(report, (result, style) => previewText(result, style, options.verbose));
      if (report.unloaded.length > 0 || hasErrors(report.problems)) session.exitCode = exitCodes.errors;
    });
}

async function hypotheticalPaths(
  session: Session,
  workspace: Workspace,
  { files, filesFrom }: PreviewFlags,
): Promise<string[] | undefined> {
  if (!files && filesFrom === undefined) return undefined;
  const list = filesFrom === undefined ? '' : await session.readInput(filesFrom, limits.reportBytes);
  const listed = list.split(/[\r\n\0]/).map(line => unquoted(line.trim()));
  const inside = async (absolute: string, given: string): Promise<string> => {
    const path = await workspace.files.locate(absolute);
    if (path) return path;
    throw new Refusal(
      'outside_repository',
      `${given} is not a file inside ${workspace.root}. Give a path in the repository.`,
    );
  };
  // As in git, arguments start from the current folder, and a list such as "git diff --name-only" from the root.
  return Promise.all([
    ...(files ?? []).map(path => inside(session.resolve(path), path)),
    ...listed.filter(path => path !== '').map(path => inside(resolve(workspace.root, path), path)),
  ]);
}

const escapes: Readonly<Record<string, string>> = {
  a: '\x07',
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
};

/** Git prints a name that is not plain ASCII in quotes, with its bytes in octal. Left so, it would match no glob. */
function unquoted(line: string): string {
  if (!/^".*"$/.test(line)) return line;
  const bytes = Buffer.from(line.slice(1, -1))
    .toString('latin1')
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(parseInt(code, 8)) : (escapes[code] ?? code),
    );
  return Buffer.from(bytes, 'latin1').toString();
}
