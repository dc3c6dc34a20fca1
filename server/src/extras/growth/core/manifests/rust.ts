import { hazardOf } from '../hazards';
import { commandIn, unsafeName } from '../words';
import type { ManifestFormat } from './manifest';
import { parseToml, tableAt } from './toml';

const testFile = /^tests\/([^/]+)\.rs$/;

export const rust: ManifestFormat = {
  manifests: ['Cargo.toml'],
  endings: ['rs'],
  entryPoints({ folder, text, files }) {
    const cargo = tableAt(parseToml(text));
    const { name: own, autobins } = tableAt(cargo, 'package');
    const declared = (Array.isArray(cargo.bin) ? cargo.bin : []).map(bin => tableAt(bin));
    const implied = (own === undefined || autobins === false ? [] : files)
      .filter(file => !declared.some(({ path }) => path === file))
      .map(file => (file === 'src/main.rs' ? own : /^src\/bin\/([^/]+)(?:\/main)?\.rs$/.exec(file)?.[1]));
    const names = [...declared.map(({ name }) => name), ...implied].filter(name => typeof name === 'string');
    return [...new Set(names)].map(name => {
      const start = commandIn(folder, 'cargo run --quiet --bin', name);
      return { kind: 'program', name, command: start && `${start} -- --help`, objection: hazardOf('', name) };
    });
  },
  tests: {
    files: testFile,
    command: ({ folder }, path) =>
      commandIn(folder, 'cargo test --test', path.replace(testFile, '$1')) ?? unsafeName,
  },
};
