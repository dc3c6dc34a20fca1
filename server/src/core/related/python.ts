import { groupBy, remember } from '../base/collections';
import type { ScannedFile } from '../model/related-tests';
import { type Ecosystem, type ImportGraph, type SourceTree, foldersAbove, named, stemOf } from './ecosystem';

const testFile = named('test_*.py *_test.py tests.py');
const commentOrString = /#.*|"""[^]*?"""|'''[^]*?'''|"(?:[^"\\\n]|\\[^])*"?|'(?:[^'\\\n]|\\[^])*'?/g;
const statement =
  /(?:^|[;:])[ \t]*(?:from[ \t]*([\p{L}\p{N}_.]+)[ \t]*\bimport\b[ \t]*(\([^)]*|[^;\n]*)|import[ \t]+([^;\n]+))/gmu;
const byCall = /\b(?:import_module|__import__|importorskip)\(\s*(?:["']([\w.]+)["']\s*[,)])?/g;
const plugins = /^pytest_plugins\s*=\s*([[(][^\])]*|.*)/m;

export const python: Ecosystem = {
  name: 'python',
  sources: /\.py$/,
  lockfiles: named('(?:uv|poetry|pdm|Pipfile).lock pylock*.toml *requirements*.txt requirements/*.txt'),
  configs: named('pyproject.toml setup.cfg setup.py .?pytest.(?:ini|toml) tox.ini Pipfile'),
  scan,
  link,
};

/** Each import is a module, and then the names taken from it, any of which may be a module too. */
function scan(text: string): ScannedFile {
  const code = text.replace(commentOrString, '').replace(/\\\n/g, ' ');
  const namesIn = (list: string): string[] =>
    list.split(',').flatMap(item => /[\p{L}\p{N}_.]+/u.exec(item)?.[0] ?? []);
  const imports = [
    ...[...code.matchAll(statement)].flatMap(([, module, names = '', modules = '']) =>
      module === undefined ? namesIn(modules) : [[module, ...namesIn(names)].join(' ')],
    ),
    ...[...text.matchAll(byCall)].map(([, module]) => module ?? null),
    ...(plugins.exec(text)?.[1]?.match(/(?<=["'])[\w.]+(?=["'])/g) ?? []),
  ];
  return { imports: [...new Set(imports)] };
}

function link({ paths, sources, scanned }: SourceTree): ImportGraph {
  const existing = (candidates: readonly string[]): string[] => candidates.filter(path => paths.has(path));
  const moduleAt = (path: string): string[] => existing([`${path}.py`, `${path}/__init__.py`]);
  const byStem = groupBy(sources, stemOf);
  const folders = new Set(sources.flatMap(foldersAbove));

  // Any folder that is not itself a package may be on the search path, as src/ is once a project is installed.
  const rootsOf = new Map<string, Set<string>>();
  for (const path of sources)
    for (const root of foldersAbove(path).filter(each => each === '' || !paths.has(`${each}__init__.py`))) {
      const [top = ''] = path.slice(root.length).split(/\/|\.py$/, 1);
      remember(rootsOf, top, () => new Set<string>()).add(root);
    }

  function under(root: string, module: string, names: readonly string[]): string[] {
    const folder = module === '' ? root : `${root}${module.replaceAll('.', '/')}/`;
    const own = module === '' ? existing([`${root}__init__.py`]) : moduleAt(folder.slice(0, -1));
    return [...own, ...names.flatMap(name => moduleAt(folder + name))];
  }

  function resolve(specifier: string, importer: string): string[] | undefined {
    const [written = '', ...names] = specifier.split(' ');
    const module = written.replace(/^\.+/, '');
    const above = foldersAbove(importer);
    if (module !== written) {
      const root = above[written.length - module.length - 1];
      const files = root === undefined ? [] : under(root, module, names);
      return files.length > 0 ? files : undefined;
    }
    const [top = ''] = module.split('.');
    const roots = [...(rootsOf.get(top) ?? [])];
    const near = roots.filter(root => above.includes(root.replace(/(?<=^|\/)src\/$/, '')));
    const files = [near, roots]
      .map(each => each.flatMap(root => under(root, module, names)))
      .find(found => found.length > 0);
    const isOwn = near.some(root => paths.has(`${root}${top}/__init__.py`));
    const isNamespace = near.some(root => folders.has(`${root}${module.replaceAll('.', '/')}/`));
    return files ?? (isOwn && !isNamespace ? undefined : []);
  }

  /** A test that imports no module of its own name may load it some other way. */
  function namesakes(test: string): readonly string[] {
    const subjects = byStem.get(stemOf(test).replace(/^test_|_test$/, '')) ?? [];
    const imported = (scanned.get(test)?.imports ?? []).flatMap(each => (each && resolve(each, test)) ?? []);
    return subjects.some(path => imported.includes(path))
      ? []
      : subjects.filter(path => !testFile.test(path));
  }

  return {
    isTest: path => testFile.test(path),
    implied: node => [
      // Importing a module first runs each package around it.
      ...existing(foldersAbove(node).map(folder => `${folder}__init__.py`)),
      ...(testFile.test(node)
        ? [...existing(foldersAbove(node).map(folder => `${folder}conftest.py`)), ...namesakes(node)]
        : []),
    ],
    resolve,
  };
}
