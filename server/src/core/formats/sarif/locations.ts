import type { SarifArtifactLocation, SarifResult, SarifRun } from '../../../generated/sarif-log';
import { type SarifRegion, validate } from '../../../generated/sarif-region';
import { remember } from '../../base/collections';
import type { ColumnUnit } from '../../base/columns';
import { limits } from '../../base/limits';
import type { ReportedFinding, ReportedFix, ReportedPath, ReportedRange } from '../../model/report';
import { toolNamed } from '../known-tools';
import { isAbsolute, tidy } from '../path-spellings';
import { conform } from '../report-format';

const positive = (value: number | undefined): number | undefined =>
  value !== undefined && value > 0 ? value : undefined;

/** Reads the places of one run's results. */
export class SarifLocations {
  readonly #run: SarifRun;
  readonly #unit: ColumnUnit;
  readonly #bases = new Map<string | undefined, string | undefined>();

  constructor(run: SarifRun, toolName: string) {
    this.#run = run;
    // Ruff and Biome count code points and do not say so.
    const countsCodePoints = run.columnKind
      ? run.columnKind === 'unicodeCodePoints'
      : toolNamed(toolName)?.measure.unit === 'code-point';
    this.#unit = countsCodePoints ? 'code-point' : 'utf-16';
  }

  locate(result: SarifResult, at: string): Pick<ReportedFinding, 'path' | 'range' | 'snippet' | 'fix'> {
    const index = result.locations?.findIndex(({ physicalLocation }) => physicalLocation) ?? -1;
    const { artifactLocation = {}, region: written = {} } = result.locations?.[index]?.physicalLocation ?? {};
    const region = conform(validate, written, `${at}.locations[${index}].physicalLocation.region`);
    const path = this.#pathOf(artifactLocation);
    // Sluice's own export makes up a line for a finding that has none.
    const extent = result.properties?.['sluice/extent'];
    if (extent) return extent === 'file' ? { path } : {};
    return {
      path,
      range: this.#rangeOf(region),
      snippet: region.snippet?.text,
      fix: path && this.#fixOf(result, path, at),
    };
  }

  #pathOf(location: SarifArtifactLocation): ReportedPath | undefined {
    const artifact = this.#run.artifacts?.[location.index ?? -1]?.location ?? {};
    const uri = location.uri ?? artifact.uri;
    // Either of the two may be the only one to name the base.
    const uriBaseId = location.uriBaseId ?? (uri === artifact.uri ? artifact.uriBaseId : undefined);
    if (!uri) return undefined;
    return { text: uri, isUri: true, base: remember(this.#bases, uriBaseId, () => this.#baseOf(uriBaseId)) };
  }

  /** Follows a chain of bases as far as it is declared. */
  #baseOf(first: string | undefined): string | undefined {
    const parts: string[] = [];
    const seen = new Set<string>();
    for (let id = first; id !== undefined && !seen.has(id) && seen.size < limits.nestingDepth;) {
      seen.add(id);
      const { uri, uriBaseId } = this.#run.originalUriBaseIds?.[id] ?? {};
      if (uri) parts.unshift(uri);
      id = uri && isAbsolute(tidy(uri)) ? undefined : uriBaseId;
    }
    return parts.length > 0 ? parts.join('/') : undefined;
  }

  #rangeOf(region: SarifRegion): ReportedRange | undefined {
    const { charOffset = -1, charLength = 0, byteOffset = -1, byteLength = 0 } = region;
    const line = positive(region.startLine);
    if (line !== undefined)
      return {
        unit: this.#unit,
        line,
        column: positive(region.startColumn),
        endLine: positive(region.endLine),
        endColumn: positive(region.endColumn),
      };
    if (charOffset >= 0) return { unit: this.#unit, offset: charOffset, length: charLength };
    return byteOffset >= 0 ? { unit: 'byte', offset: byteOffset, length: byteLength } : undefined;
  }

  /** The first fix, since the others are alternatives, if all of it is text in the result's own file. */
  #fixOf({ fixes: [fix] = [] }: SarifResult, path: ReportedPath, at: string): ReportedFix | undefined {
    if (!fix) return undefined;
    const edits = fix.artifactChanges.flatMap(({ artifactLocation, replacements }, change) => {
      const target = this.#pathOf(artifactLocation);
      const sameFile = target?.text === path.text && (target.base ?? path.base) === path.base;
      return replacements.map(({ deletedRegion, insertedContent: { text, binary } = {} }, index) => {
        const place = `${at}.fixes[0].artifactChanges[${change}].replacements[${index}].deletedRegion`;
        const range = this.#rangeOf(conform(validate, deletedRegion, place));
        const isText = text !== undefined || binary === undefined;
        return sameFile && isText && range ? { range, text: text ?? '' } : undefined;
      });
    });
    return edits.every(edit => edit !== undefined)
      ? { description: fix.description?.text, edits }
      : undefined;
  }
}
