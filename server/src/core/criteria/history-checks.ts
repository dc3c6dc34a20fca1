import compareVersions from 'semver/functions/compare-loose';
import { appendItem } from '../documents/json-edits';
import { problem, replacement } from '../documents/problems';
import { contentSpan, isSameValue, propertyOf, stringOf } from '../documents/tree';
import type { Criteria, CriteriaFile } from '../model/criteria';
import type { FileProblem, Problem } from '../model/problem';

/** Mistakes that show only beside the committed version of a pack. */
export function historyProblems(
  file: CriteriaFile,
  committed: CriteriaFile,
  criteria: Criteria,
): FileProblem[] {
  if (!file.loads || !committed.loads) return [];
  return [...unraisedVersion(file, committed), ...deletedPerspectives(file, committed, criteria)].map(
    found => ({
      file: file.path,
      ...found,
    }),
  );
}

function unraisedVersion(file: CriteriaFile, committed: CriteriaFile): Problem[] {
  const [now, before] = [file, committed].map(({ perspectivePack, testPack }) => perspectivePack ?? testPack);
  const [root, committedRoot] = [file.syntax?.root, committed.syntax?.root];
  const version = stringOf(root, 'version');
  if (!now || !before || !root || !committedRoot || !version || now.id !== before.id) return [];
  if (now.digest === before.digest || compareVersions(now.version, before.version) > 0) return [];
  // Comments and layout change no rule.
  if (isSameValue(root, committedRoot)) return [];

  const span = contentSpan(file.text, version);
  const next = before.version.replace(/(\d+)(-.*)?$/, (_, patch: string) => String(Number(patch) + 1));
  const message = `The pack has changed since version ${before.version} was committed. Raise the version, so that runs can tell the two apart.`;
  return [problem('version-not-raised', span, message, replacement(`Raise to ${next}`, span, next, false))];
}

function deletedPerspectives(file: CriteriaFile, committed: CriteriaFile, criteria: Criteria): Problem[] {
  const known = new Set(criteria.rules.filter(rule => rule.kind === 'perspective').map(rule => rule.id));
  const list = propertyOf(file.syntax?.root, 'perspectives');
  const span = list?.key.span ?? file.perspectivePack?.span;
  const deleted = committed.perspectivePack?.perspectives.filter(({ id }) => !known.has(id)) ?? [];
  return deleted.flatMap(({ id, name }) => {
    const entry = `{ "id": ${JSON.stringify(id)}, "name": ${JSON.stringify(name)}, "retired": true }`;
    const edits = list?.value.kind === 'array' ? [appendItem(file.text, list.value, entry)] : [];
    const fixes = edits.length > 0 ? [{ title: `Keep ${id} as retired`, edits, automatic: false }] : [];
    const message = `"${id}" was deleted. Past findings cite it, so keep it with "retired": true.`;
    return span ? [problem('perspective-deleted', span, message, ...fixes)] : [];
  });
}
