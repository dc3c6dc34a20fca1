import type { Run } from '../../../core/runs/run';
import type { Config } from '../../../generated/config';
import { type Publication, publicationDigest } from './publication';

export type Authority = 'approval' | 'config';

/** What lets this payload out, if anything does. `config` is the base's, so a change cannot excuse itself. */
export function authorityFor(
  publication: Publication,
  run: Run,
  config: Config,
  env: Readonly<Record<string, string | undefined>>,
): Authority | null {
  const digest = publicationDigest(publication);
  const isApproved = run
    .unrevoked('approved')
    .some(({ approval }) => approval.purpose === 'publish' && approval.subject_digest === digest);
  if (isApproved) return 'approval';
  const isCi = /^(true|1)$/i.test(env.CI ?? '');
  const allowed = config.publish?.without_approval_in_ci ?? [];
  return isCi && publication.writes.every(({ kind }) => allowed.some(name => name === kind))
    ? 'config'
    : null;
}
