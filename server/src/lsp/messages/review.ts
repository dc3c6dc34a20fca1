import { NotificationType, RequestType, RequestType0 } from 'vscode-languageserver-protocol';
import type { InitReport } from '../../app/setup/init';
import type { Scope } from '../../core/model/change';
import type { PreviewReport } from '../../core/selection/preview-report';

export type { FileRegion } from '../../core/criteria/locator';
export type { RiskLevel } from '../../core/base/levels';
export type { Scope } from '../../core/model/change';
export type * from '../../core/selection/preview-report';

export interface InitializationOptions {
  /** Whether to send `sluice/didChangeRepositories`. A client with no views need not pay for previews. */
  readonly views?: boolean;
  /** Whether the client takes `sluice/didUpdateFindings` in place of a whole list. */
  readonly findingUpdates?: boolean;
  /** Whether the user trusts the workspace. Without it, the server runs nothing from a repository. */
  readonly trusted?: boolean;
  /** The scope chosen for each repository, by its root. */
  readonly scopes?: Readonly<Record<string, Scope>>;
}

/** Names a repository by the URI of its root folder. */
export interface RepositoryParams {
  readonly root: string;
}

export interface Failure {
  readonly code: string;
  readonly message: string;
}

export function request<Params, Result>(method: string): RequestType<Params, Result, Failure> {
  return new RequestType(method);
}

/** "Could not check" is never an empty result. */
export type Outcome<T> =
  { readonly kind: 'ready'; readonly value: T } | ({ readonly kind: 'unchecked' } & Failure);

export interface RepositoryState extends RepositoryParams {
  readonly name: string;
  readonly scope: Scope;
  readonly preview: Outcome<PreviewReport>;
}

export interface Repositories {
  readonly repositories: readonly RepositoryState[];
  /** Why a folder could not be examined at all, as when git is missing. */
  readonly failures: readonly Failure[];
}

export const didChangeRepositories = new NotificationType<Repositories>('sluice/didChangeRepositories');

export interface PreviewParams extends RepositoryParams {
  readonly scope?: Scope;
}

export const previewRequest = request<PreviewParams, PreviewReport>('sluice/preview');

export interface ScopeChoices {
  readonly configured: Scope;
  readonly branches: readonly string[];
}

export const scopeChoicesRequest = request<RepositoryParams, ScopeChoices>('sluice/scopeChoices');

/** With no scope, the repository goes back to its config's. */
export const setScopeRequest = request<PreviewParams, null>('sluice/setScope');

/** Looks for repositories again, and reads everything again. */
export const refreshRequest = new RequestType0<null, Failure>('sluice/refresh');

export const initRequest = request<RepositoryParams, InitReport>('sluice/init');

/** Makes the sample in a temporary folder. */
export const demoRequest = new RequestType0<RepositoryParams, Failure>('sluice/demo');
