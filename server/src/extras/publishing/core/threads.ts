import { byCodeUnit } from '../../../core/base/collections';
import type { FindingReport } from '../../../core/findings/finding-report';
import type { ReviewComment } from '../../../core/model/tracker';
import {
  type FindingMarker,
  type ThreadState,
  keyOf,
  markerIn,
  sourceTagOf,
  startsIn,
  tagOf,
  withoutMarker,
} from './finding-marker';
import {
  type Commenting,
  type Ending,
  endedComment,
  newComment,
  openComment,
  openFindings,
  setAside,
  urgencyOf,
} from './finding-posts';
import { type InlinePlace, inlinePlace } from './inline-place';
import type { InlineComment } from './publication';

/** An inline comment of Sluice's own. */
export interface Thread {
  readonly comment: ReviewComment;
  readonly marker: FindingMarker;
}

/** Anyone can type a marker, so one counts only in a post by the token's own account. */
export function threadsAmong(comments: readonly ReviewComment[], me: string): Thread[] {
  return comments.flatMap(comment => {
    const marker = comment.author === me ? markerIn(comment.body) : undefined;
    return marker ? { comment, marker } : [];
  });
}

/** What the runs say of findings that are no longer among the change's. The first two go by key. */
export interface Past {
  /** Those that have ended by the gate's own rules, and whether each was a blocker. */
  readonly ended: ReadonlyMap<string, boolean>;
  readonly dismissed: ReadonlySet<string>;
  /** By the tag of each source, the files that it has seen at today's bytes. */
  readonly seen: ReadonlyMap<string, { readonly isTool: boolean; readonly paths: ReadonlySet<string> }>;
}

export interface ThreadUpdate extends Thread {
  readonly state: ThreadState;
  readonly body: string;
  /** Absent where the thread is left as people have it. */
  readonly resolved?: boolean | undefined;
}

export interface ThreadPlan {
  readonly updates: readonly ThreadUpdate[];
  readonly fresh: readonly { readonly finding: FindingReport; readonly comment: InlineComment }[];
}

/** Nothing that later happens to the lines makes one of these fixed. */
const settled: readonly ThreadState[] = ['fixed', 'dismissed', 'refuted', 'replaced', 'removed'];
/** How far from a comment a new finding may be the same fault. */
const nearLines = 3;

/** What to change so that the inline comments show today's findings. Once that is done, it plans nothing new. */
export function planThreads(
  threads: readonly Thread[],
  past: Past,
  cap: number,
  commenting: Commenting,
): ThreadPlan {
  const { material } = commenting;
  // A job that ran the change's code can claim a reviewer's fingerprint, so the reviewer's is entered last.
  const byKind = material.findings.toSorted((a, b) => byCodeUnit(b.source_kind, a.source_kind));
  const findings = new Map(byKind.map(finding => [keyOf(finding.fingerprint), finding]));
  const posted = new Map(threads.map(thread => [thread.marker.key, thread]));
  const open = openFindings(material);
  const unposted = new Set(open.filter(({ fingerprint }) => !posted.has(keyOf(fingerprint))));
  const placeOf = (finding: FindingReport): InlinePlace | undefined => inlinePlace(finding, material.sources);

  const opened = (thread: Thread, finding: FindingReport): ThreadUpdate => ({
    ...thread,
    state: 'open',
    body: openComment(finding, placeOf(finding), thread.marker, commenting),
    resolved: thread.marker.state === 'open' ? undefined : false,
  });
  const ended = (thread: Thread, state: Ending, resolved?: boolean): ThreadUpdate[] => {
    const { comment, marker } = thread;
    if (marker.state === state) return [];
    const said = withoutMarker(comment.body);
    const body = endedComment(said, { ...marker, state }, findings.get(marker.key), commenting);
    return [{ ...thread, state, body, resolved }];
  };

  function present(thread: Thread, finding: FindingReport): ThreadUpdate[] {
    const reason = setAside(finding);
    if (reason) return ended(thread, reason, true);
    // `sluice publish` reopens nothing, and so gives a finding that came back a second thread.
    if (finding.placement !== 'outdated')
      return posted.get(thread.marker.key) === thread ? [opened(thread, finding)] : [];
    return settled.includes(thread.marker.state) ? [] : ended(thread, 'outdated');
  }

  /** A job may have lost the earlier runs, or its review may have failed, so absence alone proves nothing. */
  function absent(thread: Thread): ThreadUpdate[] {
    const { comment, marker } = thread;
    if (settled.includes(marker.state)) return [];
    if (past.dismissed.has(marker.key)) return ended(thread, 'dismissed', true);
    const [path, source] =
      [...material.sources].find(([name, { oldPath }]) => [name, oldPath].includes(comment.path)) ?? [];
    const [wasBlocker, seen] = [past.ended.get(marker.key), past.seen.get(marker.source)];
    // A comment stays on its file's first name.
    if (path === undefined || !source) return ended(thread, wasBlocker ? 'fixed' : 'removed', true);

    const starts = startsIn(source.text, marker);
    const kin = [...unposted].filter(each => each.file === path && sourceTagOf(each) === marker.source);
    const isSameRule = ({ rule_id }: FindingReport): boolean => tagOf(rule_id) === marker.rule;
    const covers = ({ line, end_line }: FindingReport, first: number, last: number): boolean =>
      line !== null && line <= last && (end_line ?? line) >= first;
    // Asked again, a model flags the same fault with a line more or less.
    const same = kin.find(
      each => isSameRule(each) && starts.some(at => covers(each, at, at + marker.length - 1)),
    );
    if (same) {
      unposted.delete(same);
      return [opened(thread, same)];
    }

    const isKnown = wasBlocker !== undefined || seen?.paths.has(path) === true;
    if (starts.length > 0) {
      if (wasBlocker) return ended(thread, 'fixed', true);
      // A model's silence about untouched code is no evidence against what may have been a blocker.
      const isOver = wasBlocker === false || seen?.isTool === true;
      return isKnown ? ended(thread, 'unreported', isOver || undefined) : [];
    }
    const [first, last] = [marker.line - nearLines, marker.line + marker.length - 1 + nearLines];
    if (kin.some(each => isSameRule(each) || covers(each, first, last)))
      return ended(thread, 'replaced', true);
    return isKnown ? ended(thread, 'fixed', true) : ended(thread, 'outdated');
  }

  const updates = threads.flatMap(thread => {
    const finding = findings.get(thread.marker.key);
    return finding ? present(thread, finding) : absent(thread);
  });
  // A comment keeps its place against an equal, or a rerun would post more. Only a graver finding passes the cap.
  const fresh = open
    .flatMap(finding => {
      const place = placeOf(finding);
      return place ? { finding, place, isNew: unposted.has(finding) } : [];
    })
    .sort(
      (a, b) =>
        urgencyOf(a.finding) - urgencyOf(b.finding) ||
        byCodeUnit(a.finding.priority, b.finding.priority) ||
        Number(a.isNew) - Number(b.isNew),
    )
    .slice(0, cap)
    .filter(({ isNew }) => isNew)
    .map(({ finding, place }) => ({ finding, comment: newComment(finding, place, commenting) }));
  return { updates, fresh };
}
