import type { Assessment } from '../../../app/gate/assess';
import { remember } from '../../../core/base/collections';
import { isSevere } from '../../../core/base/levels';
import { coverageOf, coversOf, wholeFiles } from '../../../core/findings/coverage';
import { keyOf, sourceTag } from '../core/finding-marker';
import { occurrencesIn, reportsIn } from '../../../core/findings/occurrences';
import type { Past } from '../core/threads';

export function pastOf({ target, history, located, facts }: Assessment): Past {
  const { change, selection, start } = target;
  const standing = new Set(
    [...located.findings, ...located.stranded()].map(({ finding }) => finding.fingerprint),
  );
  const ended = occurrencesIn(reportsIn(history, start), start, 'all').filter(
    ({ finding }) => !standing.has(finding.fingerprint),
  );

  const today = coverageOf(change, selection);
  const seen = new Map<string, { isTool: boolean; paths: Set<string> }>();
  for (const run of history.related) {
    for (const event of run.all('report_recorded')) {
      const paths = wholeFiles(coversOf(event, run, start, today))
        .filter(({ path, new_blob }) => today.get(path)?.new_blob === new_blob)
        .map(({ path }) => path);
      for (const source of event.report.sources) {
        const entry = remember(seen, sourceTag(source), () => ({
          isTool: source.kind === 'tool',
          paths: new Set<string>(),
        }));
        for (const path of paths) entry.paths.add(path);
      }
    }
  }
  return {
    seen,
    ended: new Map(ended.map(({ finding }) => [keyOf(finding.fingerprint), isSevere(finding)])),
    dismissed: new Set([...facts.dismissed].map(keyOf)),
  };
}
