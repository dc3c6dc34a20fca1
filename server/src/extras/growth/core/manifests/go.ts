import { posix } from 'node:path';
import { hazardOf } from '../hazards';
import { commandIn, unsafeName } from '../words';
import type { ManifestFormat } from './manifest';

function packageOf(file: string): string {
  return file.includes('/') ? `./${posix.dirname(file)}` : '.';
}

function isMain(source: string): boolean {
  return (
    /^package main\b/m.test(source) &&
    /^func main\(\)/m.test(source) &&
    !/^\/\/go:build ignore\b/m.test(source)
  );
}

export const go: ManifestFormat = {
  manifests: ['go.mod'],
  endings: ['go'],
  reads: '**/!(*_test).go',
  entryPoints({ folder, text, files, read }) {
    const [, module = 'main'] = /^module\s+"?([^\s"]+)/m.exec(text) ?? [];
    return [...new Set(files.filter(file => isMain(read(file) ?? '')).map(packageOf))].map(path => {
      const name = posix.basename(path === '.' ? module.replace(/\/v\d+$/, '') : path);
      const start = commandIn(folder, 'go run', path);
      return { kind: 'program', name, command: start && `${start} --help`, objection: hazardOf('', name) };
    });
  },
  tests: {
    files: /_test\.go$/,
    command: ({ folder }, path) => commandIn(folder, 'go test', packageOf(path)) ?? unsafeName,
  },
};
