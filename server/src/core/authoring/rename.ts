import { groupBy } from '../base/collections';
import { Refusal } from '../base/refusal';
import { type Span, type TextEdit, applyEdits } from '../base/span';
import { contentSpan, isString } from '../documents/tree';
import { parseYaml } from '../documents/yaml';
import { formatOf } from '../formats/criteria-formats';
import { folderOf } from '../formats/skills/profile';
import type { Source } from '../model/criteria';
import {
  type Mention,
  idNouns,
  isBuiltin,
  isPack,
  mentionAt,
  namespaceOf,
  referencesAt,
  visibleMentions,
} from './ids';
import { type EditedFile, schemaNodesOf } from './schema-nodes';

/** River's list of its skills. It is not criteria, but it cites their ids. */
export const riverRegistryPath = 'skills/registry.yaml';

export interface Renaming {
  readonly files: readonly { readonly source: Source; readonly edits: readonly TextEdit[] }[];
  /** A skill's folder, which must keep the skill's name. It moves after the edits. */
  readonly folder?: { readonly from: string; readonly to: string };
}

const refuse = (message: string): Refusal => new Refusal('cannot_rename', message);

/** The id at `offset`, if there is one. Refuses where no new name would be right. */
export function renameTarget(edited: EditedFile, offset: number): Mention | undefined {
  const mention = mentionAt(edited.file, offset);
  if (!mention) return undefined;
  const { id, kind } = mention;
  // A file outside the packs sees them all, so what it cites must be unique among them all.
  const viewer = referencesAt(edited, offset).find(({ file }) => !isPack(file))?.file ?? edited.file;
  const definitions = visibleMentions(kind, { ...edited, file: viewer }).filter(
    each => each.defines && each.id === id,
  );
  if (definitions.some(({ file }) => isBuiltin(file)))
    throw refuse(
      `"${id}" is a built-in ${idNouns[kind]}, so its id is fixed. Add an entry with an id of your own.`,
    );
  if (definitions.length === 0) throw refuse(`No ${idNouns[kind]} has the id "${id}". Correct it here.`);
  if (kind === 'skill-id') return mention;

  if (definitions.length > 1)
    throw refuse(`"${id}" is defined ${definitions.length} times. Edit all but one of them by hand first.`);
  const broken = namespaceOf(kind, edited.file, edited.criteria).find(({ problems }) =>
    problems.some(({ code }) => code === 'json-syntax' || code === 'yaml-syntax'),
  );
  if (broken)
    throw refuse(`${broken.path} has a syntax error, so a use of "${id}" could be missed. Fix it first.`);
  return mention;
}

export function rename(
  edited: EditedFile,
  offset: number,
  name: string,
  registry?: Source,
): Renaming | undefined {
  const target = renameTarget(edited, offset);
  if (!target) return undefined;
  if (name === target.id) return { files: [] };
  if (!/^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]*$/u.test(name))
    throw refuse('Use letters, digits, ".", "_" and "-" in an id, and start with a letter or digit.');
  const rival = visibleMentions(target.kind, edited).find(({ id, defines }) => defines && id === name);
  if (rival) {
    const place = isBuiltin(rival.file) ? 'The built-in pack' : rival.file.path;
    throw refuse(`${place} already has a ${idNouns[target.kind]} with the id "${name}". Choose another.`);
  }
  if (target.kind === 'skill-id') return renameSkill(edited, target, name, registry);
  const byFile = groupBy(referencesAt(edited, offset), ({ file }) => file);
  return {
    files: [...byFile].map(([source, all]) => ({
      source,
      edits: all.map(({ span }) => ({ span, text: name })),
    })),
  };
}

function renameSkill(
  { file, tree }: EditedFile,
  target: Mention,
  name: string,
  registry: Source | undefined,
): Renaming {
  const edits = [{ span: target.span, text: name }];
  // River knows a skill by its id alone. Other hosts know it by its folder.
  const from = file.path.slice(0, file.path.lastIndexOf('/'));
  const moves = file.profile !== 'river' && folderOf(file.path) === target.id;
  const folder = moves ? { from, to: from.slice(0, -target.id.length) + name } : undefined;
  if (folder && tree?.paths.some(path => `${path}/`.startsWith(`${folder.to}/`)))
    throw refuse(`${folder.to} exists already. Choose another name.`);

  const path = folder ? folder.to + file.path.slice(from.length) : file.path;
  const after = formatOf('skill').read(
    { path, text: applyEdits(file.text, edits) },
    { profile: file.profile },
  );
  const added = after.problems.find(({ code }) => !file.problems.some(before => before.code === code));
  if (added) throw refuse(added.message);

  const cited = registry && file.profile === 'river' ? citations(registry.text, target.id) : [];
  const listed =
    registry && cited.length > 0
      ? [{ source: registry, edits: cited.map(span => ({ span, text: name })) }]
      : [];
  return { files: [{ source: file, edits }, ...listed], folder };
}

function citations(text: string, id: string): Span[] {
  const all = schemaNodesOf({ language: 'yaml', root: parseYaml(text).root, schema: {} });
  const nodes = all
    .filter(({ role, key }) => role === 'value' && ['id', 'skills'].includes(key))
    .map(({ node }) => node);
  // Aliases share a node.
  return [...new Set(nodes)]
    .filter(isString)
    .flatMap(node => (node.value === id ? [contentSpan(text, node)] : []));
}
