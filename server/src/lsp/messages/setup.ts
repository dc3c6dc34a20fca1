import type { HookReport } from '../../app/setup/hook';
import type { HealthReport } from '../../core/setup/health';
import { type RepositoryParams, request } from './review';

export type { HealthCheck } from '../../core/setup/health';

export interface InstallHookParams extends RepositoryParams {
  /** The URI of an sh script that starts Sluice, at a place that outlasts an update of the editor. */
  readonly shim: string;
}

/** Refused in an untrusted workspace. */
export const installHookRequest = request<InstallHookParams, HookReport>('sluice/installHook');

/** `folder` is a URI, and need not be in a repository. */
export const doctorRequest = request<{ readonly folder: string }, HealthReport>('sluice/doctor');
