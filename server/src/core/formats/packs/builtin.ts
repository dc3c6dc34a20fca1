import { builtinPerspectivesText, builtinTestPatternsText } from '../../../generated/embedded';
import { lazy } from '../../base/collections';
import type { Source } from '../../model/criteria';
import { parseLayer } from './entries';

export const builtinPerspectivesSource: Source = {
  path: 'builtin:perspectives.json',
  text: builtinPerspectivesText,
};
export const builtinTestsSource: Source = {
  path: 'builtin:test-patterns.json',
  text: builtinTestPatternsText,
};
export const builtinSources = [builtinPerspectivesSource, builtinTestsSource];

export const builtinPerspectivesLayer = lazy(() => parseLayer(builtinPerspectivesSource));
export const builtinTestsLayer = lazy(() => parseLayer(builtinTestsSource));
