import type { Publishing } from '../../app/workspace/host';
import { describePublication, parsePublication } from './core/publication';

export const publishing: Publishing = {
  describe: payload => describePublication(parsePublication(payload)),
  prepare: async (...args) => (await import('./app/prepare')).preparePublication(...args),
};
