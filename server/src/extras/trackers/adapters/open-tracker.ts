import type { Tracker } from '../../../app/ports/tracker';
import type { TrackerSettings } from '../../../core/model/tracker';
import type { ApiOptions } from './api';
import { gitea } from './gitea';
import { github } from './github';
import { gitlab } from './gitlab';
import { redmine } from './redmine';

export function openTracker(settings: TrackerSettings, options: ApiOptions): Tracker {
  return { gitea, github, gitlab, redmine }[settings.kind](settings, options);
}
