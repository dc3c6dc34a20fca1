import { bullets, code, paragraphs } from '../base/markdown';
import { count } from '../base/wording';
import { stringOf } from '../documents/tree';
import type { PathIndex } from '../globs/path-index';
import type { CriteriaFile } from '../model/criteria';
import type { SchemaNode } from './schema-nodes';

const placesShown = 5;

/** Where one of an entry's `trigger_lines` matches in the change. */
export function describePattern(
  file: CriteriaFile,
  { owner, node }: SchemaNode,
  changed: PathIndex | undefined,
): string | undefined {
  const id = stringOf(owner, 'id')?.value;
  const entries = [...(file.perspectivePack?.perspectives ?? []), ...(file.testPack?.classes ?? [])];
  const entry = entries.find(each => each.id === id);
  const lines = entry?.content?.lines.filter(({ text }) => text === node.value);
  if (!file.loads || !changed || !entry || !lines) return undefined;

  const places = changed
    .select({ ...entry, content: { lines, changes: [], always: [], edits: [] } })
    .flatMap(({ path, cause }) =>
      cause?.line === undefined ? [] : `${code(`${path}:${cause.line}`)} (${cause.kind})`,
    );
  if (places.length === 0) return 'Matches no added or removed line at these paths. Comments do not count.';
  return paragraphs(
    `Matches lines in **${count(places.length, 'changed file')}**.`,
    bullets(places.slice(0, placesShown)),
    places.length > placesShown && `And ${places.length - placesShown} more.`,
  );
}
