type CheckStatus = 'passed' | 'failed' | 'not_run' | 'could_not_run';

/** A slow check that the change must pass. What a scanner or a review finds counts through its findings. */
export type RequiredCheck = {
  readonly name: string;
  readonly detail?: string;
  readonly nextStep: string;
} & (
  | { readonly kind: 'verify' | 'eval'; readonly status: CheckStatus }
  | { readonly kind: 'gate' | 'review'; readonly status: Exclude<CheckStatus, 'failed'> }
  | { readonly kind: 'signature'; readonly status: 'could_not_run' }
);
