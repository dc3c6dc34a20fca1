import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';
import { importOrder } from './scripts/import-order.js';

const editor = { regex: '^vscode$', message: 'Only client/ imports the editor.' };
const connection = {
  regex: '^vscode-language(server|client)',
  message: 'Only the language server speaks the protocol.',
};
const world = {
  regex: '^(node:)?(fs|child_process|os|net|https?|process)(/|$)',
  message: 'Reach the outside through a port in app/ports.',
};
const forbid = (files, ...patterns) => ({
  files,
  rules: { 'no-restricted-imports': ['error', { patterns }] },
});
const layer = name => [`server/src/${name}/**`, `server/src/extras/*/${name}/**`];

const mutableExport = {
  selector: 'ExportNamedDeclaration > VariableDeclaration[kind!="const"]',
  message: 'The build exports values, so an importer would not see this change. Export a function.',
};

export default defineConfig(
  { ignores: ['dist/', '.vscode-test/', 'server/src/generated/', 'server/packs/sample/'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['test/**/*.ts'],
    extends: [typescript.configs.recommended],
    rules: { '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }] },
  },
  {
    files: ['client/src/**/*.ts', 'server/src/**/*.ts'],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      // The build gives each of these its own file, so that synchronous code can load it on first use.
      '@typescript-eslint/no-require-imports': [
        'error',
        { allow: ['^(yaml|re2js|smol-toml|string-width)$'] },
      ],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  {
    files: ['server/src/**/*.ts'],
    plugins: { sluice: { rules: { 'import-order': importOrder } } },
    rules: { 'sluice/import-order': 'error', 'no-restricted-syntax': ['error', mutableExport] },
  },
  forbid(['server/src/**'], editor),
  forbid(layer('adapters'), editor, connection),
  forbid([...layer('core'), ...layer('app')], editor, connection, world),
  {
    files: layer('core'),
    rules: {
      'no-restricted-globals': ['error', 'process', 'fetch', 'setTimeout', 'performance'],
      'no-restricted-syntax': [
        'error',
        mutableExport,
        {
          selector:
            'NewExpression[callee.name="Date"][arguments.length=0], MemberExpression[object.name="Date"][property.name="now"]',
          message: 'core/ has no clock. Take the time as a parameter.',
        },
      ],
    },
  },
  forbid(['client/src/**'], {
    regex: '/server/(?!src/protocol$)',
    message: 'The client decides nothing: it imports only server/src/protocol.',
  }),
);
