import {
  builtinPerspectivesText,
  builtinTestPatternsText,
  firstPerspectivesText,
  firstTestPatternsText,
} from '../../../generated/embedded';
import { remember } from '../../base/collections';
import type { BuiltinVersion, Source } from '../../model/criteria';
import { type PackLayer, parseLayer } from './entries';

export const builtinPerspectivesSource: Source = {
  path: 'builtin:perspectives.json',
  text: builtinPerspectivesText,
};
export const builtinTestsSource: Source = {
  path: 'builtin:test-patterns.json',
  text: builtinTestPatternsText,
};
const firstPerspectivesSource: Source = {
  path: 'builtin:perspectives-1.json',
  text: firstPerspectivesText,
};
const firstTestsSource: Source = { path: 'builtin:test-patterns-1.json', text: firstTestPatternsText };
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
