import { learning } from '../extras/learning/lsp/feature';
import { reports } from '../extras/metrics/lsp/feature';
import { publishing } from '../extras/publishing/lsp/feature';
import { trackers } from '../extras/trackers/lsp/feature';
import { limitGarbage } from '../lsp/collector';
import type { Feature } from '../lsp/feature';
import { approval } from '../lsp/features/approval';
import { authoringFeatures } from '../lsp/features/authoring';
import { checks } from '../lsp/features/checks';
import { diagnostics } from '../lsp/features/diagnostics';
import { findingsAndRuns } from '../lsp/features/findings-and-runs';
import { insight } from '../lsp/features/insight';
import { relatedTests } from '../lsp/features/related-tests';
import { review } from '../lsp/features/review';
import { reviewing } from '../lsp/features/reviewing';
import { setup } from '../lsp/features/setup';
import { watching } from '../lsp/features/watching';

export const features: readonly Feature[] = [
  watching,
  diagnostics,
  review,
  setup,
  insight,
  reports,
  findingsAndRuns,
  approval,
  trackers,
  publishing,
  learning,
  reviewing,
  checks,
  relatedTests,
  ...authoringFeatures,
  limitGarbage,
];
