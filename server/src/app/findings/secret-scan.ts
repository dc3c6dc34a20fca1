import { digestOf } from '../../core/base/digest';
import { listed } from '../../core/base/wording';
import { type Hunk, changedLines, isChanged } from '../../core/findings/changed-lines';
import { resolvePaths } from '../../core/findings/paths';
import { recordReport } from '../../core/findings/record';
import type { HiddenPath } from '../../core/model/change';
import type { Report, ReportedFinding } from '../../core/model/report';
import { type AddedSecret, addedSecrets } from '../../core/secrets/excuses';
import { secretScanName } from '../../core/secrets/secret';
import { type LocatedSecret, locateSecrets } from '../../core/secrets/locate';
import { changedTexts, searchableSides } from '../runs/changed-texts';
import type { ReviewTarget } from '../workspace/review-target';
import type { PreparedReport } from './prepare-report';
import { SecretAllowances } from './secret-allowances';

export interface SecretScan extends PreparedReport {
  readonly unscanned: readonly HiddenPath[];
  /** How many of its findings the base excuses. */
  readonly excused: number;
  /** What the scan took on trust or could not settle, as sentences. */
  readonly unproven: readonly string[];
}

const source = { name: secretScanName, kind: 'tool' } as const;

/** The embedded scan of added lines. It reads the change's own bytes, so a staged secret is found in the index. */
export function scanChange(target: ReviewTarget): Promise<SecretScan> {
  const { workspace, change, start } = target;
  return workspace.cache.get(
    'secrets',
    `${start.change_digest} ${start.config_identity.criteria_digest} ${change.base.criteriaCommit ?? ''}`,
    () => scan(target),
  );
}

async function scan(target: ReviewTarget): Promise<SecretScan> {
  const { workspace, change, selection } = target;
  const findings: ReportedFinding[] = [];
  const texts = new Map<string, string>();
  const changes = new Map<string, readonly Hunk[]>();
  const unscanned: HiddenPath[] = [];
  const excused: string[] = [];
  let allowances: SecretAllowances | undefined;

  for await (const changed of changedTexts(
    target,
    change.files.filter(({ status }) => status !== 'deleted'),
  )) {
    const { path, old_path: oldPath = path } = changed.file;
    const sides = searchableSides(changed);
    if (changed.kind === 'opaque')
      unscanned.push({
        path,
        reason: sides ? 'It is not UTF-8, so only the ASCII in it was read.' : changed.reason,
      });
    const after = sides ? await locateSecrets(path, sides.after) : [];
    if (!sides || after.length === 0) continue;

    const hunks = changedLines(sides.before, sides.after);
    const isOnChangedLine = ({ region }: LocatedSecret): boolean =>
      isChanged(hunks, region.line, region.end_line);
    if (path === oldPath && !after.some(isOnChangedLine)) continue;
    const file = {
      path,
      oldPath,
      after,
      isOnChangedLine,
      before: await locateSecrets(oldPath, sides.before),
    };
    allowances ??= await SecretAllowances.of(target);
    for (const added of addedSecrets(file, ...(await allowances.forFile(file)))) {
      findings.push(findingOf(path, added));
      if (added.excuse?.by === 'base') excused.push(`${path}:${added.secret.region.line}`);
    }
    texts.set(path, sides.after);
    // What a rename exposes is on no changed line, and is still the change's doing.
    changes.set(path, [{ start: 1, end: Infinity }]);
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
  const unproven = [
    ...(excused.length > 0 ? [`The base excuses what looks like a secret at ${listed(excused)}.`] : []),
    ...(allowances?.isExhausted
      ? ["The base's gitleaks allowlists were too costly to try on every secret. Simplify their patterns."]
      : []),
  ];
  return { event, outlines: recording.outlines, unscanned, unproven, excused: excused.length };
}

function findingOf(path: string, { secret: { ruleId, what, region }, excuse }: AddedSecret): ReportedFinding {
  const { line, column, end_line: endLine, end_column: endColumn } = region;
  const remedy = 'Remove it, read it from the environment instead, and replace it if it was ever shared.';
  return {
    source,
    ruleId,
    priority: excuse?.by === 'base' ? 'P3' : 'P1',
    message: `This looks like ${what}. ${excuse?.reason ?? remedy}`,
    suppression: excuse?.reason,
    path: { text: path, isUri: false },
    range: { unit: 'utf-16', line, column, endLine, endColumn },
  };
}
