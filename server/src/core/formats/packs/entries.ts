import validVersion from 'semver/functions/valid';
import { digestOfText } from '../../base/digest';
import { type Place, startOfFile } from '../../base/span';
import { parseJsonc } from '../../documents/jsonc';
import { problem } from '../../documents/problems';
import { missingKey } from '../../documents/schema-problems';
import { contentSpan, fieldOf, itemsOf, stringOf, stringsOf } from '../../documents/tree';
import type { BuiltinVersion, PackIdentity, Source } from '../../model/criteria';
import type { Problem } from '../../model/problem';
import type { Glob, PathSet } from '../../model/rule';
import type { JsonSchema, Node } from '../../model/syntax';
import { globOf } from '../json-file';

/** An object in a pack, with the file that it is written in. */
export interface PackLayer {
  readonly source: Source;
  readonly node: Node | undefined;
}

export function parseLayer(source: Source): PackLayer {
  return { source, node: parseJsonc(source.text).root };
}

/** A pack entry laid over the built-in entry that it overrides. Each field keeps the place it was written at. */
export class Entry {
  readonly own: PackLayer;
  readonly id: string;
  readonly #inherited: PackLayer | undefined;

  constructor(own: PackLayer, inherited?: PackLayer) {
    this.own = own;
    this.#inherited = inherited;
    this.id = this.text('id') ?? '';
  }

  /** The entries of one of this object's lists, each over the inherited entry with its id. */
  entries(key: string): Entry[] {
    const inherited = new Map(layersOf(this.#inherited, key).map(layer => [idOf(layer), layer]));
    return layersOf(this.own, key).map(layer => new Entry(layer, inherited.get(idOf(layer))));
  }

  /** This pack's additions, which so outrank the built-in entries, then the inherited list with its overrides. */
  allEntries(key: string): Entry[] {
    const own = new Map(this.entries(key).map(entry => [entry.id, entry]));
    const inherited = layersOf(this.#inherited, key).map(
      layer => own.get(idOf(layer) ?? '') ?? new Entry(layer),
    );
    return [...[...own.values()].filter(entry => !inherited.includes(entry)), ...inherited];
  }

  child(key: string): Entry {
    const within = ({ source, node }: PackLayer): PackLayer => ({ source, node: fieldOf(node, key) });
    return new Entry(within(this.own), this.#inherited && within(this.#inherited));
  }

  get overrides(): boolean {
    return this.#inherited !== undefined;
  }

  /** Whether the key is written here, and not inherited. */
  sets(key: string): boolean {
    return fieldOf(this.own.node, key) !== undefined;
  }

  place(key = 'id'): Place {
    const { source, node } = this.own;
    const name = stringOf(node, key);
    return { file: source.path, span: name ? contentSpan(source.text, name) : (node?.span ?? startOfFile) };
  }

  scalar(key: string): unknown {
    const field = fieldOf(this.#layerOf(key).node, key);
    return field?.kind === 'scalar' ? field.value : undefined;
  }

  text(key: string): string | undefined {
    return stringOf(this.#layerOf(key).node, key)?.value;
  }

  texts(key: string): string[] {
    return stringsOf(this.#layerOf(key).node, key).map(node => node.value);
  }

  pathSet(triggerKey: string): PathSet {
    return { triggers: this.globs(triggerKey), excludes: this.globs('exclude_paths') };
  }

  /** The schema cannot require these, because an override may leave them out. */
  requireKeys(keys: readonly string[], schema: JsonSchema | undefined): Problem[] {
    const { node } = this.own;
    if (node?.kind !== 'object') return [];
    return keys
      .filter(key => !fieldOf(this.#layerOf(key).node, key))
      .flatMap(key => missingKey(node, key, schema ?? {}));
  }

  globs(key: string): Glob[] {
    const { source, node } = this.#layerOf(key);
    return stringsOf(node, key).map(glob => globOf(source, glob));
  }

  #layerOf(key: string): PackLayer {
    return this.#inherited && !fieldOf(this.own.node, key) ? this.#inherited : this.own;
  }
}

const idOf = ({ node }: PackLayer): string | undefined => stringOf(node, 'id')?.value;

function layersOf(layer: PackLayer | undefined, key: string): PackLayer[] {
  return layer ? itemsOf(layer.node, key).map(node => ({ source: layer.source, node })) : [];
}

/** A whole pack, over the built-in one if it extends it. A misspelt "builtin" is reported once, by the schema. */
export function packEntry(own: PackLayer, builtin: (version: BuiltinVersion) => PackLayer): Entry {
  return new Entry(own, fieldOf(own.node, 'extends') ? builtin(builtinVersionOf(own.node)) : undefined);
}

export function builtinVersionOf(pack: Node | undefined): BuiltinVersion {
  return stringOf(pack, 'extends')?.value === 'builtin@1' ? 1 : 2;
}

export function packIdentity(pack: Entry): PackIdentity {
  return {
    ...pack.place('pack_id'),
    id: pack.text('pack_id') ?? '',
    version: pack.text('version') ?? '',
    digest: digestOfText(pack.own.source.text),
    extendsBuiltin: /^builtin(?:@\d)?$/.test(pack.text('extends') ?? ''),
    builtinVersion: builtinVersionOf(pack.own.node),
  };
}

/** The schema checks a version's shape. This catches what has the shape but cannot be ordered, such as "1.0.0-rc.". */
export function versionProblems({ own }: Entry, reported: readonly Problem[]): Problem[] {
  const version = stringOf(own.node, 'version');
  if (!version || validVersion(version.value, true) !== null) return [];
  if (reported.some(({ span }) => span.start === version.span.start)) return [];
  const message = '"version" must be a semantic version, such as "1.0.0" or "2.0.0-rc.1".';
  return [problem('invalid-value', version.span, message)];
}

export function duplicateIds(entries: readonly Entry[], noun: string): Problem[] {
  const seen = new Set<string>();
  return entries
    .filter(({ id }) => id !== '' && seen.size === seen.add(id).size)
    .map(entry =>
      problem(
        'duplicate-id',
        entry.place().span,
        `Another ${noun} above has the id "${entry.id}". Give this one its own.`,
      ),
    );
}
