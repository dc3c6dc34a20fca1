import type { Trackers } from '../../app/workspace/host';
import { issueRequirement } from './app/issue-requirement';
import { listIssues } from './app/list-issues';
import { readSnapshot } from './app/snapshot-store';
import { syncFromFile, syncFromTracker } from './app/sync-issues';
import { namedTracker, trackerSettings } from './core/settings';

export const trackers: Trackers = {
  settings: trackerSettings,
  named: namedTracker,
  snapshot: readSnapshot,
  requirement: issueRequirement,
  list: listIssues,
  syncFromFile,
  syncFromTracker,
};
