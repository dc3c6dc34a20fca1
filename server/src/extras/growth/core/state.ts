import { Refusal } from '../../../core/base/refusal';
import { parseObject } from '../../../core/base/stored-json';
import { type GrowthState, validate } from '../../../generated/growth-state';

export type { GrowthState };

export const firstState: GrowthState = { version: 1, grown_to: null, commands: [], prepared: null };

export function parseState(path: string, text: string): GrowthState {
  const value = parseObject(text);
  if (typeof value?.version === 'number' && value.version > 1)
    throw new Refusal('newer_growth_state', `A newer Sluice wrote ${path}. Update Sluice.`);
  if (validate(value)) return value;
  throw new Refusal(
    'damaged_growth_state',
    `${path} is damaged. Delete it to start over. Drafts that you deleted may then come back once.`,
  );
}
