import { stringify } from 'yaml';
import { digestOf } from '../../../core/base/digest';
import { applyEdits } from '../../../core/base/span';
import { caseFormat } from '../../../core/formats/pilot/case';
import { rawSecrets } from '../../../core/formats/pilot/raw-secrets';
import type { CaseContract } from '../../../core/model/case';
import type { Problem } from '../../../core/model/problem';
import { maskSecrets } from '../../../core/secrets/mask';
import type { Candidate, Objection } from './candidate';

export interface DraftCase {
  readonly contract: CaseContract;
  readonly text: string;
}

const mask = '[REDACTED]';
const longestLabel = 200;
const longestSlug = 32;
const heading = '# A case is HOLD until each command has an assertion about what it prints.\n';

export function placeholderCommand(issue: number): string {
  return `echo Replace this with the commands that reproduce issue ${issue} && exit 1`;
}

export function isPlaceholder(command: string): boolean {
  return command === placeholderCommand(Number(/\d+/.exec(command)?.[0]));
}

function refusedIn(text: string): Problem[] {
  return rawSecrets(text, { kind: 'scalar', value: text, span: { start: 0, end: text.length } });
}

/** Whether a case could not hold this text, or it has had a secret taken out. */
export function holdsSecret(text: string): boolean {
  return text.includes(mask) || refusedIn(text).length > 0;
}

/** Outside text as one short, visible line, without what a case may not hold. */
export async function labelOf(outside: string): Promise<string> {
  const line = (await maskSecrets(outside)).replace(/\p{Cf}/gu, '').replace(/[\s\p{Cc}]+/gu, ' ');
  const spans = refusedIn(line)
    .map(({ span }) => span)
    .sort((left, right) => left.start - right.start || right.end - left.end);
  const outermost = spans.filter((span, index) => spans.slice(0, index).every(({ end }) => end < span.end));
  const masked = applyEdits(
    line,
    outermost.map(span => ({ span, text: mask })),
  );
  return Array.from(masked.trim()).slice(0, longestLabel).join('');
}

/** An id that is also a safe file name on every system. `content` tells apart cases of one name. */
export async function draftId(prefix: string, name: string, content: unknown): Promise<string> {
  const words = (await labelOf(name)).toUpperCase().match(/[A-Z\d]+/g) ?? [];
  const slug = words.join('-').slice(0, longestSlug).replace(/-$/, '');
  const fingerprint = digestOf(JSON.stringify(content)).slice(-8).toUpperCase();
  return [prefix, slug, fingerprint].filter(Boolean).join('-');
}

/** Every text is quoted on one line, so none can leave its value, in YAML 1.1 or 1.2. */
function yamlOf(fields: object): string {
  return stringify(fields, {
    version: '1.1',
    defaultStringType: 'QUOTE_DOUBLE',
    defaultKeyType: 'PLAIN',
    doubleQuotedAsJSON: true,
    aliasDuplicateObjects: false,
    lineWidth: 0,
  }).replace(
    /[\x7F-\x9F\u2028\u2029\uFEFF\uFFFE\uFFFF]/g,
    character => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** The file for these fields, which is a draft whatever they say. The case reader has the last word on it. */
export async function draftOf(folder: string, id: string, fields: object): Promise<DraftCase | Objection> {
  const own = { case_id: id, draft: true };
  const text = heading + yamlOf({ ...own, ...fields, ...own });
  const { cases: [contract] = [], problems } = caseFormat.read(
    { path: `${folder}/${id}.yaml`, text },
    { profile: undefined },
  );
  if (problems.some(({ code }) => code === 'raw-secret-detected') || (await maskSecrets(text)) !== text)
    return {
      reason: 'secret',
      message: 'It holds a credential or an e-mail address. Name a variable under "requires.env" instead.',
    };
  if (contract?.draft && contract.id === id) return { contract, text };
  const errors = problems.filter(({ severity }) => severity === 'error').map(({ message }) => message);
  return { reason: 'invalid', message: [...new Set(errors)].join(' ') || 'It would not be read as a draft.' };
}

export async function draftFor(folder: string, candidate: Candidate): Promise<DraftCase | Objection> {
  const { name, title, commands, triggers, origin, caseType, level, needs } = candidate;
  const id =
    origin.type === 'issue'
      ? `ISSUE-${origin.issue_id}`
      : await draftId(origin.type === 'entry_point' ? 'INIT' : 'GROW', name, commands);
  const source: Record<string, unknown> = {};
  for (const [key, value] of Object.entries(origin))
    source[key] = typeof value === 'string' ? await labelOf(value) : value;
  return draftOf(folder, id, {
    title: (await labelOf(title)) || id,
    source,
    case_type: caseType,
    evidence_level: level,
    trigger_paths: triggers.length > 0 ? triggers : undefined,
    requires: needs && { binaries: [needs] },
    commands: commands.map((run, index) => ({ id: `step-${index + 1}`, run, expected_exit_code: 0 })),
  });
}
