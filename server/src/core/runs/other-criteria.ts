import { listed } from '../base/wording';
import type { RunStarted } from '../model/event';

const builtinIds = ['builtin-perspectives', 'builtin-tests'];

function builtinVersions({ config_identity }: RunStarted): Map<string, string> {
  const packs = config_identity.knowledge_packs.filter(({ pack_id }) => builtinIds.includes(pack_id));
  return new Map(packs.map(({ pack_id, version }) => [pack_id, version]));
}

/** Why an approval's criteria are not today's. `approved` is the start of its run, which CI does not have. */
export function whyOtherCriteria(now: RunStarted, approved: RunStarted | undefined): string {
  const differ = "the base's criteria for this change are no longer the same.";
  const pin = 'Approve it again. A pack with "extends": "builtin@1" keeps the earlier ones.';
  const [current, earlier] = [builtinVersions(now), approved && builtinVersions(approved)];
  const upgraded = [...current].find(
    ([id, version]) => version !== '1.0.0' && (earlier?.get(id) ?? version) !== version,
  );
  if (upgraded) {
    const [id, version] = upgraded;
    return `${differ} The built-in packs were upgraded from version ${earlier?.get(id) ?? ''} to ${version}. ${pin}`;
  }
  const added = now.fired_rules.filter(id => approved && !approved.fired_rules.includes(id));
  if (added.length > 0) return `${differ} These rules now fire too: ${listed(added)}.`;
  return !earlier && [...current.values()].some(version => version !== '1.0.0')
    ? `${differ} If an earlier Sluice made the approval, the cause is the upgrade of the built-in packs. ${pin}`
    : differ;
}
