import { schema as perspectiveSchema } from '../../generated/perspective-pack';
import { schema as testSchema } from '../../generated/test-pattern-pack';
import { type Span, touches } from '../base/span';
import { contentSpan, fieldOf, isString } from '../documents/tree';
import { builtinPerspectivesLayer, builtinTestsLayer, byVersion } from '../formats/packs/builtin';
import { type PackLayer, builtinVersionOf } from '../formats/packs/entries';
import type { Criteria, CriteriaFile, FileKind } from '../model/criteria';
import type { JsonSchema, ObjectNode, Suggests } from '../model/syntax';
import { type EditedFile, schemaNodesOf } from './schema-nodes';

export const idNouns = {
  'perspective-id': 'perspective',
  'pattern-id': 'test pattern',
  'class-id': 'change class',
  'skill-id': 'skill',
} as const;
export type IdKind = keyof typeof idNouns;

/** One place where an id is written. */
export interface Mention {
  readonly kind: IdKind;
  readonly id: string;
  readonly file: CriteriaFile;
  readonly span: Span;
  /** Whether the id names its own entry here, and does not cite another. */
  readonly defines: boolean;
  /** The pack entry that it names. */
  readonly entry?: ObjectNode;
}

export function isIdKind(suggests: Suggests | undefined): suggests is Suggests & IdKind {
  return suggests !== undefined && suggests in idNouns;
}

export const isBuiltin = ({ path }: CriteriaFile): boolean => path.startsWith('builtin:');
export const isPack = ({ kind }: CriteriaFile): boolean =>
  kind === 'perspective_pack' || kind === 'test_pack';

function builtinFile(kind: FileKind, { source, node }: PackLayer, schema: JsonSchema): CriteriaFile {
  return { ...source, kind, loads: true, problems: [], syntax: { language: 'json', root: node, schema } };
}

const builtinFiles = {
  perspective_pack: byVersion(version =>
    builtinFile('perspective_pack', builtinPerspectivesLayer(version), perspectiveSchema),
  ),
  test_pack: byVersion(version => builtinFile('test_pack', builtinTestsLayer(version), testSchema)),
};

/** Read from the tree and its schema, so that a file with errors still has its ids. */
function mentionsIn(file: CriteriaFile): Mention[] {
  if (file.kind === 'skill') {
    const named = file.rules?.filter(({ span }) => span.end > span.start) ?? [];
    return named.map(({ id, span }) => ({ kind: 'skill-id', id, file, span, defines: true }));
  }
  return schemaNodesOf(file.syntax).flatMap(({ node, suggests, key, owner }) => {
    if (!isIdKind(suggests) || !isString(node) || node.value === '') return [];
    const defines = key === 'id' && isPack(file);
    const span = contentSpan(file.text, node);
    return [{ kind: suggests, id: node.value, file, span, defines, entry: defines ? owner : undefined }];
  });
}

export function mentionAt(file: CriteriaFile, offset: number): Mention | undefined {
  return mentionsIn(file).find(({ span }) => touches(span, offset));
}

function holds(schema: JsonSchema | boolean | undefined, kind: IdKind): boolean {
  if (typeof schema !== 'object') return false;
  const { suggests, items, additionalProperties, properties = {} } = schema;
  return (
    suggests === kind ||
    [items, additionalProperties, ...Object.values(properties)].some(inner => holds(inner, kind))
  );
}

/** The files that share this kind of id with `file`: itself first, and any built-in pack last. */
export function namespaceOf(kind: IdKind, file: CriteriaFile, criteria: Criteria): CriteriaFile[] {
  const others = criteria.files.filter(({ path }) => path !== file.path);
  if (kind === 'skill-id')
    return [file, ...others.filter(other => other.kind === 'skill' && other.profile === file.profile)];

  const packKind = kind === 'perspective-id' ? 'perspective_pack' : 'test_pack';
  // Perspective packs add up, while each test pack stands alone.
  const isRival = (other: CriteriaFile): boolean => file.kind === 'test_pack' && other.kind === 'test_pack';
  const files = [file, ...others.filter(other => holds(other.syntax?.schema, kind) && !isRival(other))];
  const packs = files.filter(each => each.kind === packKind);
  const inherits = packs.length === 0 || packs.some(pack => fieldOf(pack.syntax?.root, 'extends'));
  const version = packs.some(pack => builtinVersionOf(pack.syntax?.root) === 1) ? 1 : 2;
  return inherits ? [...files, builtinFiles[packKind](version)] : files;
}

/** Every mention of this kind of id that the file can see. */
export function visibleMentions(kind: IdKind, { file, criteria }: Omit<EditedFile, 'tree'>): Mention[] {
  return namespaceOf(kind, file, criteria)
    .flatMap(mentionsIn)
    .filter(mention => mention.kind === kind);
}

export function referencesAt(edited: EditedFile, offset: number): Mention[] {
  const mention = mentionAt(edited.file, offset);
  return mention ? visibleMentions(mention.kind, edited).filter(({ id }) => id === mention.id) : [];
}

/** From an entry that overrides a built-in one, this leads to that one. */
export function definitionsAt(edited: EditedFile, offset: number): Mention[] {
  const all = referencesAt(edited, offset).filter(({ defines }) => defines);
  const elsewhere = all.filter(({ file, span }) => file !== edited.file || !touches(span, offset));
  return elsewhere.length > 0 ? elsewhere : all;
}

/** Continues the team's own numbering. A retired id stays taken. */
export function nextFreeId(kind: IdKind, mentions: readonly Mention[]): string {
  const taken = new Set(mentions.filter(({ defines }) => defines).map(({ id }) => id));
  const builtin = new Set(mentions.filter(({ file }) => isBuiltin(file)).map(({ id }) => id));
  const numbered = [...taken].flatMap(id => {
    const [, prefix, digits] = builtin.has(id) ? [] : (/^(.*\D)(\d{1,9})[a-z]?$/.exec(id) ?? []);
    return prefix === undefined || digits === undefined ? [] : [{ prefix, digits }];
  });
  const { prefix, digits } = numbered[0] ?? {
    prefix: kind === 'pattern-id' ? 'TEAM-T' : 'TEAM-',
    digits: '00',
  };
  const used = numbered.filter(each => each.prefix === prefix).map(each => Number(each.digits));
  for (let number = used.reduce((most, each) => Math.max(most, each), 0) + 1; ; number++) {
    const id = prefix + String(number).padStart(digits.length, '0');
    if (!taken.has(id)) return id;
  }
}
