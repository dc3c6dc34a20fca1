import type { CodeQualityIssue } from '../../../generated/gitlab-issue';
import { sha256 } from '../../base/digest';
import type { Annotation } from '../../model/finding';

const severities = { error: 'blocker', warning: 'minor', info: 'info' } as const;

/** GitLab needs a file and a line for every issue, so one with no file is put on `someFile`. */
export function toCodeQuality(
  annotations: readonly Annotation[],
  someFile = '.',
): (CodeQualityIssue & { readonly fingerprint: string })[] {
  const seen = new Map<string, number>();
  return annotations.map(({ source, ruleId, level, message, file, region, fingerprint, suppression }) => {
    // GitLab keeps one issue of each fingerprint, and calls one new if the base lacks it, so no line is in it.
    const identity = fingerprint ?? JSON.stringify([source, ruleId, file, message]);
    const repeats = seen.get(identity) ?? 0;
    seen.set(identity, repeats + 1);
    const name = ruleId || source;
    const description = [
      message.trim() || name,
      suppression !== undefined && `Suppressed: ${suppression}`,
      !file && 'This finding has no place in the code, and is not about this line.',
    ];
    const { line = 1, end_line = 1 } = (file ? region : undefined) ?? {};
    return {
      description: description.filter(Boolean).join('\n'),
      check_name: name,
      engine_name: source,
      fingerprint: sha256(`${repeats} ${identity}`, 'hex'),
      severity: suppression === undefined ? severities[level] : 'info',
      location: { path: file || someFile, lines: { begin: line, end: end_line } },
      // Imported again, it must not pass for a finding on line 1.
      sluice_extent: file ? (region ? undefined : 'file') : 'change',
    };
  });
}
