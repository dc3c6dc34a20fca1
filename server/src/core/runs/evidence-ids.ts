import { digestOf } from '../base/digest';
import { shortHash } from '../base/wording';
import type { EventOf, Run } from './run';

/** A run's evidence, each piece with an id that is the same in every clone and never changes. */
export function evidenceOf(run: Run): { id: string; event: EventOf<'evidence_recorded'> }[] {
  return run.all('evidence_recorded').map((event, index) => ({
    id: shortHash(digestOf(`sluice-evidence-1 ${run.id} ${index}`)),
    event,
  }));
}
