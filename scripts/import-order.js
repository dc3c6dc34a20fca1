// The ESLint rule that keeps the server's imports pointing one way. It sees type-only and dynamic imports too.
import { dirname, join, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

const source = fileURLToPath(new URL('../server/src', import.meta.url));

/** Each folder may import only those before it. */
const orders = {
  '': ['core', 'app', 'adapters', 'lsp', 'mcp', 'cli', 'extras', 'tables', 'protocol', 'main'],
  core: [
    ...[
      'base',
      'model',
      'documents',
      'secrets',
      'globs',
      'code',
      'related',
      'formats',
      'criteria',
      'selection',
      'runs',
    ],
    ...['findings', 'evidence', 'review', 'gate', 'authoring', 'insight', 'pages', 'setup'],
  ],
  app: ['ports', 'workspace', 'criteria', 'runs', 'findings', 'verify', 'gate', 'review', 'setup'],
};
const frontEnds = ['lsp', 'mcp', 'cli'];

function backward(parent, from, to) {
  const order = orders[parent];
  const unknown = [from, to].find(name => !order.includes(name));
  if (unknown !== undefined) return `Give ${unknown} its place in scripts/import-order.js.`;
  return order.indexOf(to) > order.indexOf(from)
    ? `${from} comes before ${to}, and may not import it.`
    : undefined;
}

/** Both are lists of names under server/src. */
function faultOf(from, to) {
  if (to[0] === 'generated') return undefined;
  if (from[0] === 'extras') {
    if (to[0] === 'extras' && to[1] !== from[1]) return 'An extra reaches another only through the Host.';
    const [own, other] = [from[2], to[0] === 'extras' ? to[2] : to[0]];
    if (own === 'core' && other !== 'core') return "An extra's core imports only core.";
    if (own === 'app' && frontEnds.includes(other)) return 'A use case knows no front end.';
  }
  if (frontEnds.includes(from[0]) && to[0] === 'adapters')
    return 'A front end is handed its adapters as a Host.';
  if (from[0] !== to[0]) return backward('', from[0], to[0]);
  return from[0] in orders ? backward(from[0], from[1], to[1]) : undefined;
}

const namesOf = path => relative(source, path).replace(/\.ts$/, '').split(sep);

export const importOrder = {
  meta: { type: 'problem' },
  create(context) {
    const check = node => {
      if (typeof node?.value !== 'string' || !node.value.startsWith('.')) return;
      const message = faultOf(
        namesOf(context.filename),
        namesOf(join(dirname(context.filename), node.value)),
      );
      if (message) context.report({ node, message });
    };
    return {
      'ImportDeclaration, ImportExpression, ExportAllDeclaration, ExportNamedDeclaration, TSImportType':
        node => check(node.source),
    };
  },
};
