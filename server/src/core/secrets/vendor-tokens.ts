import { type Secret, secret } from './secret';

/** The part of secretlint's rule interface that its scanners use. */
interface SecretRule {
  readonly meta: { readonly id: string };
  create(
    context: ScanContext,
    options: object,
  ): { file(source: { content: string; filePath: string }): void };
}

interface ScanContext {
  createTranslator(): (messageId: string, data: Record<string, string>) => string[];
  report(found: { message: string[]; range: readonly [number, number] }): void;
}

const leftOut = [
  // A comment in the change must not switch off the scan of that change.
  'filter-comments',
  // It reads files from the disk. The key in a service account's JSON is found as a private key.
  'gcp',
  // Sluice's own rules find these in diffs too, mark only the password, and spare local defaults.
  'privatekey',
  'basicauth',
  'database-connection-string',
];

const vendorNames: Partial<Record<string, string>> = {
  aws: 'AWS',
  github: 'GitHub',
  openai: 'OpenAI',
  npm: 'npm',
};

function isStandIn(vendor: string, token: string): boolean {
  return (
    /x{8}|your|example|placeholder|\$\{|^["']?[$<%{]/i.test(token) ||
    (vendor === 'slack' && !/\d{6}|^https:/.test(token))
  );
}

/**
 * Runs the scanners of secretlint's recommended preset. They are called directly because secretlint's engine
 * keeps performance marks for every file that it ever saw, which a language server cannot afford.
 */
export async function findVendorTokens(path: string, text: string): Promise<Secret[]> {
  const { rules } = await import('@secretlint/secretlint-rule-preset-recommend');
  const secrets: Secret[] = [];
  for (const scanner of rules as unknown as SecretRule[]) {
    const vendor = scanner.meta.id.replace('@secretlint/secretlint-rule-', '');
    if (leftOut.includes(vendor)) continue;
    const what = `a credential for ${vendorNames[vendor] ?? vendor.replace(/[a-z]/, letter => letter.toUpperCase())}`;
    const context: ScanContext = {
      createTranslator: () => (_, data) => Object.values(data),
      report({ message: values, range: [start, end] }) {
        // Some ranges have the secret's length but start at its name, so the secret is looked up.
        const token = values.find(value => value.length === end - start) ?? text.slice(start, end);
        if (!isStandIn(vendor, token))
          secrets.push(secret(vendor, what, text.indexOf(token, start), token.length));
      },
    };
    scanner.create(context, {}).file({ content: text, filePath: path || 'text' });
  }
  return secrets;
}
