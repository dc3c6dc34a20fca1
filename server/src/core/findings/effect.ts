import type { Finding } from '../model/finding';

export interface Effect {
  /** The last three come only from what has happened to a finding since its report. */
  readonly kind:
    'blocks' | 'needs_approval' | 'advisory' | 'pre_existing' | 'dismissed' | 'outdated' | 'elsewhere';
  readonly reason: string;
}

/** What a finding means for the gate, before any triage. No report gets to say that it blocks. */
export function effectOf(finding: Finding): Effect {
  const effect = unsuppressedEffectOf(finding);
  if (finding.suppression === undefined || effect.kind !== 'blocks') return effect;
  // A change can add its own suppression comment, so a suppression counts as a dismissal, not as a fix.
  return {
    kind: 'needs_approval',
    reason: `It would block, but it is suppressed, so a person decides.`,
  };
}

function unsuppressedEffectOf(finding: Finding): Effect {
  const { source, priority } = finding;
  if (finding.failed_verdict) return { kind: 'blocks', reason: `The verdict of ${source.name} is FAIL.` };
  if (finding.pre_existing)
    return { kind: 'pre_existing', reason: 'It is in code that this change does not touch.' };
  if (priority === 'P2' || priority === 'P3')
    return { kind: 'advisory', reason: `A ${priority} finding is advice.` };
  if (source.kind === 'tool')
    return { kind: 'blocks', reason: `${source.name} reports an error ${describeLocation(finding)}.` };

  const missing = (['violated_invariant', 'affected_path'] as const).filter(key => !finding[key]);
  if (missing.length === 0)
    return {
      kind: 'blocks',
      reason: `A ${priority} blocks when it says what breaks and where, as this one does.`,
    };
  return {
    kind: 'needs_approval',
    reason: `This ${priority} gives no ${missing.join(' and no ')}, so a person decides.`,
  };
}

function describeLocation({ anchor, file }: Finding): string {
  if (anchor) return 'on a changed line';
  return file === undefined ? 'with no place, so it may come from this change' : 'in a changed file';
}
