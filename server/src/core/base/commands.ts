import { split } from 'shlex';

export type SplitCommand =
  | { readonly kind: 'argv'; readonly argv: readonly string[] }
  | { readonly kind: 'refused'; readonly reason: string };

const quotedOrEscaped = /\\[^]|'[^']*'|"(?:\\[^]|[^"\\])*"/g;
const expansion = /\$(?:\w+|\{\w*\}?|[('@*#?!$])|`/;
const operator = /[|&;<>()]+|\n/;

/** Splits a command with POSIX quoting. What only a shell would understand is refused, since none reads it. */
export function splitCommand(command: string): SplitCommand {
  const text = command.replace(/\\\r?\n/g, '').trim();
  if (text === '') return refused('The command is empty. Name a program to run.');
  if (text.includes('\0')) return refused('The command holds a NUL character. Remove it.');

  const bare = text.replace(quotedOrEscaped, '-');
  if (/['"\\]/.test(bare)) {
    return refused(
      'The command ends inside a quote or after a backslash. Close the quote, or drop the backslash.',
    );
  }
  // A shell expands inside double quotes too.
  const expandable = text.replace(quotedOrEscaped, part =>
    part.startsWith('"') ? part.replace(/\\[^]|'/g, '-') : "'",
  );
  const [syntax] = /^[A-Za-z_]\w*=/.exec(bare) ?? expansion.exec(expandable) ?? operator.exec(bare) ?? [];
  if (syntax !== undefined) {
    return refused(
      `${syntax === '\n' ? 'A second line' : JSON.stringify(syntax)} needs a shell, and this command runs without one. ` +
        'Put the command in a script and name the script here, or use single quotes if you mean plain text.',
    );
  }
  const argv = split(text);
  return argv[0] ? { kind: 'argv', argv } : refused('The command is empty. Name a program to run.');
}

function refused(reason: string): SplitCommand {
  return { kind: 'refused', reason };
}
