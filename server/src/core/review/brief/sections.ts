import { count } from '../../base/wording';
import { describeLineCoverage, unprovenLines } from '../../evidence/line-coverage';
import { quotePath } from '../../formats/diff/unified-diff';
import type { ChangedFile } from '../../model/change';
import type { Source } from '../../model/criteria';
import type { Guidance, Rule } from '../../model/rule';
import type { LineCoverage } from '../../model/test-report';

export interface SettledCheck {
  readonly source: string;
  readonly perspectives: readonly string[];
  readonly findings: number;
  /** Of those that have a place, so that a reviewer does not repeat them. */
  readonly places?: readonly { readonly path: string; readonly line: number; readonly rule: string }[];
}

export interface OpenBlocker {
  readonly id: string;
  readonly source: string;
  readonly place: string;
  readonly message: string;
  readonly flagged?: { readonly path: string; readonly line: number; readonly endLine: number } | undefined;
}

export interface OmittedFile extends ChangedFile {
  readonly reason: string;
}

const guidanceLabels = {
  focus: 'Look at',
  priorities: 'Priorities',
  prohibited: 'Prohibited',
  stopConditions: 'Stop conditions',
  exceptions: 'Exceptions',
  standards: 'Standards',
  settledByTools: 'Best left to tools, where they ran',
} satisfies Partial<Record<keyof Guidance, string>>;

/** A vendored folder can hold more names than a prompt has room for. */
export const maxNamedFiles = 100;

const maxToolFindings = 10;

export const bullets = (items: readonly string[]): string => items.map(item => `- ${item}`).join('\n');

/** A model knows what a general checklist says, so a built-in perspective only has to be called to mind. */
export const isOneLine = ({ kind, file, guidance }: Rule): boolean =>
  kind === 'perspective' && (guidance.summary !== undefined || file.startsWith('builtin:'));

export function ruleSection(rule: Rule): string {
  const { id, name, riskLevel, guidance } = rule;
  if (isOneLine(rule)) return `## ${id} ${name}${guidance.summary ? `: ${guidance.summary}` : ''}`;
  const lists = Object.entries(guidanceLabels).map(([key, label]) => {
    const items = guidance[key as keyof typeof guidanceLabels] ?? [];
    return items.length > 0 ? `${label}:\n${bullets(items)}` : undefined;
  });
  const heading = `## Rule ${id}${name === id ? '' : `: ${name}`}`;
  const risk = riskLevel && `Risk level: ${riskLevel}`;
  return [heading, risk, guidance.description, ...lists, guidance.body?.trim()].filter(Boolean).join('\n');
}

export function constitutionSection(files: readonly Source[]): string {
  const written = files.filter(({ text }) => text.trim() !== '');
  return written
    .map(({ path, text }) => `## For every file, from ${quotePath(path)}\n${text.trim()}`)
    .join('\n\n');
}

/** A comment in the precedents holds a sample or a withdrawn entry. */
export function precedentsSection(text: string): string {
  return text.replace(/`[^`\n]*`|<!--[^]*?-->/g, found => (found.startsWith('`') ? found : '')).trim();
}

export function settledSection(checks: readonly SettledCheck[]): string {
  return bullets(
    checks.map(({ source, perspectives, findings, places = [] }) => {
      const served = perspectives.length > 0 ? ` (for ${perspectives.join(', ')})` : '';
      const named = places
        .slice(0, maxToolFindings)
        .map(({ path, line, rule }) =>
          `\n  ${quotePath(path)}:${line} ${quotePath(rule.slice(0, 60))}`.trimEnd(),
        );
      return `${source}${served}: ${count(findings, 'finding')}${named.join('')}`;
    }),
  );
}

export function lineCoverageSection(coverage: LineCoverage | undefined): string {
  if (!coverage) return '';
  const quoted = <T extends { readonly path: string }>(file: T): T => ({
    ...file,
    path: quotePath(file.path),
  });
  const safe = {
    ...coverage,
    files: coverage.files.map(quoted),
    unmeasured: coverage.unmeasured.map(quoted),
  };
  return bullets([...describeLineCoverage(safe), ...unprovenLines(safe)]);
}

export function omittedSection(files: readonly OmittedFile[]): string {
  const named = files.slice(0, maxNamedFiles);
  const rest = files.length - named.length;
  return bullets([
    ...named.map(({ path, status, reason }) => `${quotePath(path)} (${status}): ${reason}`),
    ...(rest > 0 ? [`and ${count(rest, 'more file')}`] : []),
  ]);
}

/** More would crowd out the diff. The others are listed once these have ended. */
export const maxBlockers = 50;

export function blockersSection(blockers: readonly OpenBlocker[]): string {
  return bullets(
    blockers.map(({ id, source, place, message }) => {
      const summary = message.replace(/\s+/g, ' ').trim().slice(0, 400);
      return `${id}, from ${source}, ${place}: ${summary}`;
    }),
  );
}

/** `shown` is all that the notes are about. */
export function diffNotes(part: number, parts: number, id: string, shown: string): string {
  return [
    'Cite the line numbers in the margin, or the nearest for removed code.',
    'A rule is for the files that name it, above or at a hunk, or else for all.',
    shown.includes('[REDACTED]') && '[REDACTED] hides a likely secret.',
    shown.includes('&lt;') && '"&lt;" at the start of a closing tag stands for "<".',
    parts > 1 && `This is part ${part} of ${parts}. What you miss here may be in another.`,
    `Add top-level "brief": "${id}" to a JSON reply.`,
  ]
    .filter(Boolean)
    .join(' ');
}
