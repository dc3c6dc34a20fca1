import { nodeSystem } from '../adapters/node-system';
import type { Host } from '../app/workspace/host';
import { deferred } from '../core/base/collections';

export function nodeHost(packsDirectory: string, env: NodeJS.ProcessEnv): Host {
  return {
    ...nodeSystem(packsDirectory, env),
    learning: deferred(async () => (await import('../extras/learning/index')).learning),
    trackers: async () => (await import('../extras/trackers/index')).trackers,
    publishing: async () => (await import('../extras/publishing/index')).publishing,
    tracker: async (settings, signal) =>
      (await import('../extras/trackers/adapters/open-tracker')).openTracker(settings, { signal, env }),
  };
}
