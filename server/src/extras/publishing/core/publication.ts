import { type Digest, digestOf } from '../../../core/base/digest';
import { Refusal } from '../../../core/base/refusal';
import { canonicalJson, parseObject } from '../../../core/base/stored-json';
import type { CommitStatus, TrackerKind } from '../../../core/model/tracker';

// Runs and request files hold these shapes for ever. Add optional keys; never rename one or change its meaning.

export interface Destination {
  readonly tracker: TrackerKind;
  readonly url: string;
  readonly project: string;
}

export const pullRequestParts = ['review', 'summary', 'status'] as const;

export interface InlineComment {
  readonly path: string;
  /** Of a range, the last. */
  readonly line: number;
  readonly start_line?: number;
  readonly old_path?: string;
  readonly body: string;
}

/** A null commit or branch stands for one that does not exist yet, and the write gate refuses it. */
export type Content =
  | {
      readonly kind: 'review';
      readonly pull_request: number;
      readonly commit: string | null;
      readonly body: string;
      readonly comments: readonly InlineComment[];
    }
  | {
      readonly kind: 'summary';
      readonly pull_request: number;
      readonly commit: string | null;
      readonly body: string;
    }
  | ({
      readonly kind: 'status';
      readonly pull_request: number | null;
      readonly commit: string | null;
    } & CommitStatus)
  | { readonly kind: 'evidence'; readonly issue: number; readonly body: string }
  | { readonly kind: 'wiki'; readonly title: string; readonly body: string }
  | {
      readonly kind: 'fix';
      readonly issue: number;
      readonly commit: string | null;
      readonly head: string | null;
      readonly base: string | null;
      readonly title: string;
      readonly body: string;
    };

/** The key is the same for the same content, in any clone. A body ends with a marker that holds it. */
export type Write = Content & { readonly key: string };
export type WriteKind = Write['kind'];

/** The payload: all that one `publish` approval lets out, and where to. */
export interface Publication {
  readonly version: 1;
  readonly destination: Destination;
  readonly change_digest: Digest;
  readonly writes: readonly Write[];
  /** What was left out or cut. These are for the person, and are not sent. */
  readonly notes: readonly string[];
}

export const publicationText = (publication: Publication): string => canonicalJson(publication);
export const publicationDigest = (publication: Publication): Digest => digestOf(publicationText(publication));

/** The store has checked the text against its digest. */
export function parsePublication(text: string): Publication {
  const value = parseObject(text);
  if (value?.version === 1) return value as unknown as Publication;
  throw new Refusal('newer_publication', 'A newer Sluice prepared this payload. Update Sluice to read it.');
}

export function targetOf(write: Write): string {
  switch (write.kind) {
    case 'review':
    case 'summary':
      return `pull request #${write.pull_request}`;
    case 'status':
      return `commit ${write.commit?.slice(0, 12) ?? '(none)'}`;
    case 'evidence':
      return `issue #${write.issue}`;
    case 'wiki':
      return `page "${write.title}"`;
    case 'fix':
      return `branch ${write.head ?? '(none)'}`;
  }
}

const kindNames: Readonly<Record<WriteKind, (target: string) => string>> = {
  review: target => `Advisory review of ${target}`,
  summary: target => `Summary comment on ${target}`,
  status: target => `Status of ${target}`,
  evidence: target => `Evidence on ${target}`,
  wiki: target => `Wiki ${target}`,
  fix: target => `Fix pull request from ${target}`,
};

export const nameOf = (write: Write): string => kindNames[write.kind](targetOf(write));

export const describeDestination = ({ tracker, url, project }: Destination): string =>
  `${project} on ${tracker} at ${url}`;

/** Every piece of text that a write sends, with what it is. */
export function textsOf(write: Write): { readonly label: string; readonly text: string }[] {
  if (write.kind === 'status')
    return [{ label: `${write.context}: ${write.state}`, text: write.description }];
  const inline = write.kind === 'review' ? write.comments : [];
  return [
    ...(write.kind === 'fix' ? [{ label: 'branches', text: `${write.head} into ${write.base}` }] : []),
    ...('title' in write ? [{ label: 'title', text: write.title }] : []),
    { label: 'body', text: write.body },
    ...inline.map(({ path, line, body }) => ({ label: `at ${path}:${line}`, text: body })),
  ];
}

/** The whole payload, for a person to read. */
export function describePublication({ destination, writes, notes }: Publication): string[] {
  return [
    `To ${describeDestination(destination)}`,
    ...writes.flatMap(write => [
      '',
      nameOf(write),
      ...textsOf(write).flatMap(({ label, text }) => [
        `  ${label}`,
        ...text.split('\n').map(line => `    | ${line}`.trimEnd()),
      ]),
    ]),
    ...(notes.length > 0 ? ['', ...notes] : []),
  ];
}
