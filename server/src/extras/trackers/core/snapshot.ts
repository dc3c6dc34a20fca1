import { Refusal } from '../../../core/base/refusal';
import { parseObject } from '../../../core/base/stored-json';
import type { TrackerKind } from '../../../core/model/tracker';
import { type IssueSnapshot, validate } from '../../../generated/issue-snapshot';

export function parseSnapshot(text: string): IssueSnapshot {
  const value = parseObject(text);
  if (typeof value?.version === 'number' && value.version > 1) {
    throw new Refusal(
      'newer_issue_snapshot',
      'A newer Sluice synced the issues. Update Sluice to read them.',
    );
  }
  if (validate(value)) return value;
  throw new Refusal('damaged_issue_snapshot', 'The synced issues are damaged. Run "sluice issues sync".');
}

/** Such as `gitea#12`. */
export function issueName(tracker: TrackerKind | null, number: number): string {
  return `${tracker ?? 'issue'}#${number}`;
}
