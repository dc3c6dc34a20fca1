import MarkdownIt from 'markdown-it';
import type { SyncedIssue } from '../../../generated/issue-snapshot';
import type { Candidate, Found, LeftOut, Objection } from './candidate';
import { holdsSecret, placeholderCommand } from './draft';
import { hazardOf } from './hazards';

const script = /^(?:sh|bash|zsh|shell)$/i;
const transcript = /^(?:|text|txt|console|terminal|shell-?session|sh-session)$/i;
const prompt = /^\s*\$ /;
const invisible = /(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/u;
/** Anything that would make a line mean something else with `&&` after or before it. */
const moreThanACommand = /[;#\\]|\|\||<<|[|&({]$|^(?:if|for|while|until|case)\b/;

/** The lines after a `$ `, with those that continue them. The rest is output. */
function typedLines(lines: readonly string[]): string[] {
  let continues = false;
  return lines.flatMap(line => {
    if (!continues && !prompt.test(line)) return [];
    const typed = line.replace(continues ? /^> / : prompt, '');
    continues = typed.endsWith('\\');
    return [typed];
  });
}

/** A block is one command, since its later lines rely on the folder and variables that earlier ones set. */
function commandOf(language: string, content: string): string {
  if (!script.test(language) && !transcript.test(language)) return '';
  const lines = content.split('\n');
  const isScript = script.test(language) && !lines.some(line => prompt.test(line));
  const typed = isScript ? lines : typedLines(lines);
  const steps = typed.map(line => line.trim()).filter(line => line !== '' && !line.startsWith('#'));
  const isSimple = (line: string): boolean =>
    !moreThanACommand.test(line) && !/["'`]/.test(line.replace(/"[^"]*"|'[^']*'/g, ''));
  return steps.every(isSimple) ? steps.join(' && ') : typed.join('\n').trim();
}

function objectionTo(command: string): Objection | undefined {
  if (invisible.test(command))
    return { reason: 'unsafe_command', message: 'It holds a character that a reader would not see.' };
  if (holdsSecret(command))
    return {
      reason: 'secret',
      message: 'It holds a credential or an e-mail address. Write this command by hand.',
    };
  return hazardOf(command);
}

/**
 * An issue's fenced commands as one case, and the blocks that are left out of it. With none, there is
 * a case only if `withPlaceholder`.
 */
export function fromIssue({ number, title, body }: SyncedIssue, withPlaceholder: boolean): Found[] {
  // With HTML on, a block inside a comment stays out, as it does on the issue's page.
  const blocks = new MarkdownIt({ html: true }).parse(body, {}).filter(({ type }) => type === 'fence');
  const commands = new Set<string>();
  const leftOut: LeftOut[] = [];
  for (const { info, content, map } of blocks) {
    const command = commandOf(info.trim().split(/\s/)[0] ?? '', content);
    const objection = objectionTo(command);
    if (objection) leftOut.push({ subject: `issue ${number}, line ${(map?.[0] ?? 0) + 1}`, ...objection });
    else if (command !== '') commands.add(command);
  }
  if (withPlaceholder && commands.size === 0) commands.add(placeholderCommand(number));

  const origin = { type: 'issue', issue_id: number } as const;
  const candidate: Candidate = { name: title, title, commands: [...commands], triggers: [], origin };
  const message = `It gives no command to use. For a draft to fill in, run: sluice cases generate --issue ${number}`;
  return [
    commands.size > 0 ? candidate : { subject: `issue ${number}`, reason: 'no_commands', message },
    ...leftOut,
  ];
}
