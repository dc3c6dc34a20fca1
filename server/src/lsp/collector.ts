import { setFlagsFromString } from 'node:v8';
import type { Feature } from './feature';

const idleMs = 15_000;

/** Keeps V8's room for garbage small, and gives it back once a project has been quiet for a while. */
export const limitGarbage: Feature = ({ refresher, logError }) => {
  // Set here and not on the command line, which any editor may write. V8 reads both each time that the heap grows.
  setFlagsFromString('--semi-space-growth-factor=1 --heap-growing-percent=20');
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
