import { digestOf } from '../../core/base/digest';
import { Lines } from '../../core/base/lines';
import { type Hunk, changedLines, isChanged } from '../../core/findings/changed-lines';
import { resolvePaths } from '../../core/findings/paths';
import { recordReport } from '../../core/findings/record';
import type { HiddenPath } from '../../core/model/change';
import type { Report, ReportedFinding } from '../../core/model/report';
import { scanSecrets } from '../../core/secrets/scan';
import { changedTexts, searchableSides } from '../runs/changed-texts';
import type { ReviewTarget } from '../workspace/review-target';
import type { PreparedReport } from './prepare-report';

export interface SecretScan extends PreparedReport {
  readonly unscanned: readonly HiddenPath[];
}

const source = { name: 'sluice-secrets', kind: 'tool' } as const;

/** The embedded scan of added lines. It reads the change's own bytes, so a staged secret is found in the index. */
export function scanChange(target: ReviewTarget): Promise<SecretScan> {
  const { workspace, start } = target;
  return workspace.cache.get(
    'secrets',
    `${start.change_digest} ${start.config_identity.criteria_digest}`,
    () => scan(target),
  );
}

async function scan(target: ReviewTarget): Promise<SecretScan> {
  const { workspace, change, selection } = target;
  const findings: ReportedFinding[] = [];
  const texts = new Map<string, string>();
  const changes = new Map<string, readonly Hunk[]>();
  const unscanned: HiddenPath[] = [];

  for await (const changed of changedTexts(
    target,
    change.files.filter(({ status }) => status !== 'deleted'),
  )) {
    const { path } = changed.file;
    const sides = searchableSides(changed);
    if (changed.kind === 'opaque')
      unscanned.push({
        path,
        reason: sides ? 'It is not UTF-8, so only the ASCII in it was read.' : changed.reason,
      });
    const secrets = sides ? await scanSecrets(path, sides.after) : [];
    if (!sides || secrets.length === 0) continue;

    const [hunks, lines] = [changedLines(sides.before, sides.after), new Lines(sides.after)];
    texts.set(path, sides.after);
    changes.set(path, hunks);
    for (const { ruleId, message, span } of secrets) {
      const { line, column, end_line: endLine, end_column: endColumn } = lines.regionOf(span);
      const range = { unit: 'utf-16', line, column, endLine, endColumn } as const;
      if (isChanged(hunks, line, endLine))
        findings.push({ source, ruleId, priority: 'P1', message, path: { text: path, isUri: false }, range });
    }
  }

  const report: Report = { format: 'embedded', sources: [source], findings };
  const { priority, perspectives = ['P-01'] } = selection.criteria.config.tools?.[source.name] ?? {};
  const recording = recordReport(report, {
    paths: resolvePaths(report, { root: workspace.root, files: [...texts.keys()] }),
    texts,
    changes,
    firedRuleIds: new Set(),
    tools: new Map([[source.name, { priority, perspectiveIds: perspectives }]]),
    mask: text => text,
  });
  const origin = { kind: 'embedded', name: source.name } as const;
  const event = {
    type: 'report_recorded',
    digest: digestOf(JSON.stringify(recording.report)),
    origin,
    report: recording.report,
  } as const;
  return { event, outlines: recording.outlines, unscanned };
}
