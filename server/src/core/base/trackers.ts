import { Refusal } from './refusal';
import { oneOf } from './wording';

export const trackerKinds = ['gitea', 'github', 'gitlab', 'redmine'] as const;

export function noTracker(): Refusal {
  return new Refusal(
    'no_tracker',
    `No tracker is set. Give --tracker or set SLUICE_TRACKER, to ${oneOf(trackerKinds)}.`,
  );
}
