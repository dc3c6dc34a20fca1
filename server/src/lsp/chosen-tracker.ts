import type { Host } from '../app/workspace/host';
import { noTracker } from '../core/base/trackers';
import type { TrackerSettings } from '../core/model/tracker';
import type { TrackerChoice } from './messages/trackers';

/** The server's own environment has no say, so a token goes only to the address that it was stored for. */
export async function settingsOf(
  host: Host,
  { kind, url, project, token }: TrackerChoice,
): Promise<TrackerSettings> {
  const flags = { tracker: kind, trackerUrl: url, trackerProject: project };
  const settings = (await host.trackers()).settings(flags, { SLUICE_TRACKER_TOKEN: token });
  if (!settings) throw noTracker();
  return settings;
}
