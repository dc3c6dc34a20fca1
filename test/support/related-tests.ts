const testOf = name => `require('../src/${name}');\nrequire('node:test')('${name}', () => {});\n`;

/** Two modules with a test each, and one with none. Any change under src/ calls for `command`. */
export const relatedProject = command => ({
  '.sluice/test-patterns.json': {
    pack_id: 'team',
    version: '1.0.0',
    change_classes: [{ id: 'code', trigger_paths: ['src/**'], min_required: ['UNIT'] }],
    patterns: [
      {
        id: 'UNIT',
        name: 'Unit tests',
        evidence_level: 'fixture-unit',
        technique_mapping: ['unit'],
        command,
      },
    ],
  },
  ...{ 'src/a.js': '', 'src/b.js': '', 'src/alone.js': '' },
  ...{ 'test/a.test.js': testOf('a'), 'test/b.test.js': testOf('b') },
});
