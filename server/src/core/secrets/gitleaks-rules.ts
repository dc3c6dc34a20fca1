const generic = 'generic-api-key';

/** The ids that gitleaks gives to the values that Sluice finds, by how a value starts. The first match counts. */
const shapes: readonly (readonly [RegExp, ...string[]])[] = [
  [/^-----BEGIN/, 'private-key'],
  [/^ghp_/, 'github-pat'],
  [/^gho_/, 'github-oauth'],
  [/^gh[us]_/, 'github-app-token'],
  [/^ghr_/, 'github-refresh-token'],
  [/^github_pat_/, 'github-fine-grained-pat'],
  [/^glpat-/, 'gitlab-pat', 'gitlab-pat-routable'],
  [/^xoxb-/, 'slack-bot-token', 'slack-legacy-bot-token'],
  [/^xox[pe]-/, 'slack-user-token'],
  [/^xox[ar]-/, 'slack-legacy-workspace-token'],
  [/^xox[os]-/, 'slack-legacy-token'],
  [/^xapp-/, 'slack-app-token'],
  [/^https:\/\/hooks\.slack\.com/, 'slack-webhook-url'],
  [/^npm_/, 'npm-access-token'],
  [/^SG\./, 'sendgrid-api-token'],
  [/^shpat_/, 'shopify-access-token'],
  [/^shpca_/, 'shopify-custom-access-token'],
  [/^shppa_/, 'shopify-private-app-access-token'],
  [/^shpss_/, 'shopify-shared-secret'],
  [/^sk-ant-admin/, 'anthropic-admin-api-key'],
  [/^sk-ant-/, 'anthropic-api-key'],
  [/^sk-.{0,90}T3BlbkFJ/, 'openai-api-key'],
  [/^lin_api_/, 'linear-api-key'],
  [/^ops_/, '1password-service-account-token'],
  [/^[sr]k_(?:live|test|prod)_/, 'stripe-access-token'],
  [/^A(?:KI|SI)A/, 'aws-access-token'],
  [/^AIza/, 'gcp-api-key'],
  [/^hf_/, 'huggingface-access-token'],
  [/^eyJ/, 'jwt', generic],
];

/** The rules under which gitleaks could report a value that Sluice's rule found. */
export function gitleaksRulesOf(ruleId: string, value: string): string[] {
  const [, ...ids] = shapes.find(([shape]) => shape.test(value)) ?? [undefined, generic];
  return ruleId === 'authorization-header' ? [...ids, 'curl-auth-header'] : ids;
}

/** Any other rule, such as a team's own, may be about any value. */
export function isKnownGitleaksRule(id: string): boolean {
  return shapes.some(([, ...ids]) => ids.includes(id));
}
