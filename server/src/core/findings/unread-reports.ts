import type { UnreadableInput } from '../base/refusal';
import { hasBlocker } from '../formats/verdict/objections';
import type { FindingSource } from '../model/finding';
import type { EventOf, StartedRun } from '../runs/run';
import { wholeFiles } from './coverage';
import { sourceKey } from './occurrences';
import type { CarryingFacts } from './resolution';

export interface UnreadReport {
  readonly run: StartedRun;
  readonly event: EventOf<'report_unread'>;
}

type UnreadFacts = Omit<CarryingFacts, 'fixesInPlace'>;

/** Who seems to have written a refused report, if it may hide a blocker: it shows signs of one, or is cut short. */
export function apparentSource(text: string, refusalCode: string): FindingSource['kind'] | undefined {
  if (refusalCode === 'tool_failed') return 'tool';
  if (
    /<checkstyle[\s>]|"(?:filePath|check_name|endColumn)"\s*:/.test(text) &&
    !/"(?:runs|findings)"\s*:/.test(text)
  )
    return 'tool';
  const isTools = /"(?:runs|diagnostics)"\s*:/.test(text);
  const isReviewers = !isTools && /"(?:reviewer|findings|issues)"\s*:|\bRESULT\W*:/i.test(text);
  if (!isTools && !isReviewers) return undefined;
  if (refusalCode !== 'invalid_json' && !(isTools ? /"error"/i.test(text) : hasBlocker(text)))
    return undefined;
  return isTools ? 'tool' : 'reviewer';
}

/** The same for one that could not be decoded, or was too large to look at, which only a tool's can be. */
export function sourceOfUnreadable({ legible }: UnreadableInput): FindingSource['kind'] | undefined {
  if (legible === undefined) return 'tool';
  return apparentSource(legible, 'invalid_json') ?? (/\d\W+error\b/i.test(legible) ? 'tool' : undefined);
}

/** Those of a run that no person has set aside. */
export function unreadIn(run: StartedRun): UnreadReport[] {
  const since = run.all('set_aside').at(-1)?.order ?? -Infinity;
  return run.all('report_unread').flatMap(event => (event.order > since ? { run, event } : []));
}

/** A reply or report that could not be read may hold a blocker, so it follows the work until it is redone. */
export function openUnreadReports(facts: UnreadFacts): UnreadReport[] {
  const { history, now, lineage, reviewable } = facts;
  return history.related.flatMap(unreadIn).filter(unread => {
    const { run, event } = unread;
    const files = (event.files ?? run.started.files.map(({ path }) => path)).flatMap(path => {
      const movedTo = now.files.find(({ old_path }) => old_path === path)?.path ?? path;
      return reviewable.has(movedTo) ? { path, movedTo } : [];
    });
    const isRelevant =
      run.started.change_digest === now.change_digest ||
      files.some(file => lineage({ run, git: event.git, ...file }) !== undefined);
    return isRelevant && !isRedone(unread, files, facts);
  });
}

function isRedone(
  { run: own, event }: UnreadReport,
  files: readonly { readonly movedTo: string }[],
  { history, now, coverage, lineage }: UnreadFacts,
): boolean {
  const isAwaited = (source: FindingSource): boolean =>
    sourceKey(source) === sourceKey({ kind: event.source_kind, name: event.source ?? source.name });
  const later = history.related.flatMap(run => {
    const reports = run
      .all('report_recorded')
      .filter(
        ({ order, origin }) => order > event.order && !['embedded', 'gate', 'verify'].includes(origin.kind),
      )
      .filter(({ report }) => report.sources.some(isAwaited));
    return reports.length > 0 ? { run, reports, covers: reports.flatMap(({ covers = [] }) => covers) } : [];
  });
  // Nobody knows which part of a brief a refused import answered, so any report on the same bytes replaces it.
  const isReplaced = later.some(
    ({ run, covers }) =>
      run.started.change_digest === own.started.change_digest &&
      (files.length === 0 || (event.files === undefined && covers.length > 0)),
  );
  const covered = new Set(
    later.flatMap(({ run, reports, covers }) =>
      wholeFiles(covers).flatMap(({ path, old_blob, new_blob }) => {
        const present = coverage.get(path);
        const isAsWide =
          now.scope.kind !== 'base' ||
          old_blob === present?.old_blob ||
          run.started.base_commit === own.started.base_commit;
        const leadsHere =
          new_blob === present?.new_blob ||
          reports.some(({ git }) => lineage({ run, git, path }) === 'certain');
        return isAsWide && leadsHere ? path : [];
      }),
    ),
  );
  return isReplaced || (files.length > 0 && files.every(({ movedTo }) => covered.has(movedTo)));
}
