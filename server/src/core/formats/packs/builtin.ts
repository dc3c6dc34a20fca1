import { packText } from '../../../generated/packs';
import { lazy, remember } from '../../base/collections';
import type { BuiltinVersion, Source } from '../../model/criteria';
import { type PackLayer, parseLayer } from './entries';

/** Its text is loaded on first use. */
function sourceOf(file: string): Source {
  const text = lazy(() => packText(file));
  return {
    path: `builtin:${file}`,
    get text() {
      return text();
    },
  };
}

export const builtinPerspectivesSource = sourceOf('perspectives.json');
export const builtinTestsSource = sourceOf('test-patterns.json');
const firstPerspectivesSource = sourceOf('perspectives-1.json');
const firstTestsSource = sourceOf('test-patterns-1.json');
export const builtinSources = [
  builtinPerspectivesSource,
  builtinTestsSource,
  firstPerspectivesSource,
  firstTestsSource,
];

/** Computes a value once for each version that is asked for. With none named, it is the newest. */
export function byVersion<T>(compute: (version: BuiltinVersion) => T): (version?: BuiltinVersion) => T {
  const known = new Map<BuiltinVersion, T>();
  return (version = 2) => remember(known, version, () => compute(version));
}

export const builtinPerspectivesLayer = byVersion((version): PackLayer =>
  parseLayer(version === 1 ? firstPerspectivesSource : builtinPerspectivesSource),
);
export const builtinTestsLayer = byVersion((version): PackLayer =>
  parseLayer(version === 1 ? firstTestsSource : builtinTestsSource),
);
