export type TestOutcome = 'PASS' | 'FAIL' | 'BLOCK' | 'HOLD' | 'NOT_RUN' | 'ABORT';

/** The result of a case, or of a skill's or a pattern's command. */
export interface Tested {
  readonly status: TestOutcome;
  readonly partial_probe: boolean;
}

export interface Axes {
  readonly test_outcome: TestOutcome;
  /** Whether the results may be published. A failure may be. */
  readonly gate_status: 'ALLOWED' | 'BLOCKED' | 'NOT_EVALUATED';
  readonly workflow_status: 'PLANNED' | 'BLOCKED' | 'FAILED' | 'COMPLETED';
  readonly health_status: 'HEALTHY' | 'UNHEALTHY' | 'NOT_EVALUATED';
  readonly probe_outcome: TestOutcome;
}

/** A fact that is left out was not evaluated. */
export interface AxisFacts {
  readonly publishable?: boolean;
  readonly healthy?: boolean;
}

function combine(results: readonly Tested[]): TestOutcome {
  const statuses = results.map(({ status }) => status);
  if (statuses.every(status => status === 'NOT_RUN')) return 'NOT_RUN';
  if (statuses.includes('FAIL')) return 'FAIL';
  if (statuses.includes('BLOCK') || statuses.includes('ABORT')) return 'BLOCK';
  return statuses.every(status => status === 'PASS') ? 'PASS' : 'HOLD';
}

/** Probes never decide it, so with nothing else it is HOLD. */
export function testOutcome(results: readonly Tested[]): TestOutcome {
  if (results.length > 0 && combine(results) === 'NOT_RUN') return 'NOT_RUN';
  const official = results.filter(result => !result.partial_probe);
  return official.length > 0 ? combine(official) : 'HOLD';
}

export function axesOf(results: readonly Tested[], { publishable, healthy }: AxisFacts = {}): Axes {
  const outcome = testOutcome(results);
  const gated = combine(results) === 'NOT_RUN' ? undefined : publishable;
  const stalled = outcome === 'HOLD' || outcome === 'BLOCK' || gated === false;
  const aborted = results.some(({ status }) => status === 'ABORT');
  return {
    test_outcome: outcome,
    gate_status: gated === undefined ? 'NOT_EVALUATED' : gated ? 'ALLOWED' : 'BLOCKED',
    workflow_status:
      outcome === 'NOT_RUN' ? 'PLANNED' : aborted ? 'FAILED' : stalled ? 'BLOCKED' : 'COMPLETED',
    health_status: healthy === undefined ? 'NOT_EVALUATED' : healthy ? 'HEALTHY' : 'UNHEALTHY',
    probe_outcome: combine(results.filter(result => result.partial_probe)),
  };
}
