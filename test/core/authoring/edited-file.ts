import { readDraft } from '../../../server/src/core/authoring/interview';
import { assembleCriteria } from '../../../server/src/core/criteria/assemble';
import { recogniseCriteria } from '../../../server/src/core/criteria/discovery';
import { PathIndex } from '../../../server/src/core/globs/path-index';

export const perspectives = '.sluice/perspectives.json';
export const tests = '.sluice/test-patterns.json';
export const config = '.sluice/config.json';
export const skill = '.claude/skills/safety/SKILL.md';

export const pack = (rest, inherits = true) =>
  `{ "pack_id": "a", "version": "1.0.0", ${inherits ? '"extends": "builtin", ' : ''}${rest} }`;

/** A repository of these files. The first is the one being edited, with the cursor at `‸`. */
export function editedFile(files) {
  const paths = Object.keys(files);
  const tree = new PathIndex([...paths, 'src/a.ts', 'src/b.ts', 'src/[id]/page.tsx', 'db/001.sql']);
  const read = [...recogniseCriteria(tree)].map(([path, { kind }]) =>
    readDraft(kind, { path, text: files[path].replace('‸', '') }),
  );
  const file = read.find(({ path }) => path === paths[0]);
  return { file, tree, criteria: assembleCriteria(read), offset: files[paths[0]]?.indexOf('‸') };
}
