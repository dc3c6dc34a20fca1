import type { Feature } from './feature';

const idleMs = 15_000;

/** Gives unused memory back once a project has been quiet for a while. V8 does that only some of the time. */
export const releaseWhenIdle: Feature = ({ refresher, logError }) => {
  const timer = setTimeout(() => void release().catch(logError), idleMs).unref();
  refresher.add(() => Promise.resolve(void timer.refresh()));
};

/** Of the ways to ask for a collection, only the inspector's also shrinks the heap. It opens no port. */
async function release(): Promise<void> {
  const { Session } = await import('node:inspector/promises');
  const session = new Session();
  session.connect();
  await session.post('HeapProfiler.collectGarbage');
  session.disconnect();
}
