import type { Span } from '../base/span';

interface DependencyList {
  readonly file: RegExp;
  /** The parts of the file that list packages. Without it, all of it does. */
  readonly section?: RegExp;
  /** Its first group is the package's name. */
  readonly entry: RegExp;
}

const quotedRequirement = /["']([A-Za-z][\w.-]*)[^"'\n]*["']/g;

// Patterns, not parsers, so that a manifest that is half typed still gives the names that it has.
const listings: readonly DependencyList[] = [
  {
    file: /^(?:package|composer)\.json$/,
    section: /(?<="(?:\w{0,10}[dD]ependencies|require|require-dev)"\s{0,9}:\s{0,9})\{[^}]*/g,
    entry: /"([^"\n]+)"\s*:/g,
  },
  { file: /^go\.mod$/, entry: /^[ \t]*(?:require[ \t]+)?([\w-]+\.[\w./~-]+)[ \t]+v\d/gm },
  {
    file: /^(?:Cargo\.toml|pyproject\.toml|Pipfile)$/,
    section: /(?<!optional-dependencies\])(?<=(?:dependencies|packages)\])\n(?:[^[\n].*\n?|\n)*/g,
    entry: /^([\w-]+)(?:\.\w+)?[ \t]*=/gm,
  },
  { file: /^Cargo\.toml$/, entry: /dependencies\.([\w-]+)\]/g },
  {
    file: /^(?:pyproject\.toml|setup\.py)$/,
    section: /(?:dependencies|install_requires)\s{0,9}=\s{0,9}\[(?:"[^"\n]*"|'[^'\n]*'|[^\]"'])*/g,
    entry: quotedRequirement,
  },
  {
    file: /^pyproject\.toml$/,
    section: /(?:optional-dependencies|dependency-groups)\]\n(?:[^[\n].*\n?|\n)*/g,
    entry: quotedRequirement,
  },
  { file: /requirements.*\.(?:txt|in)$/, entry: /^([A-Za-z][\w.-]*)/gm },
  { file: /^Gemfile$|\.gemspec$/, entry: /(?:\bgem|_dependency)[ (]{1,9}["']([\w.-]+)/g },
  { file: /^pom\.xml$/, section: /<dependency>[^]{0,400}?<\/artifactId>/g, entry: /<artifactId>([^<]+)/g },
  { file: /\.gradle(?:\.kts)?$|\.versions\.toml$/, entry: /["']([\w.-]+:[\w.-]+)[:"']/g },
  { file: /\.(?:csproj|props)$/, entry: /<Package(?:Reference|Version) Include="([^"]+)/g },
];

/** The packages that a manifest names. Any other file has none. */
export function dependenciesIn(path: string, text: string): { module: string; span: Span }[] {
  const name = path.slice(path.lastIndexOf('/') + 1);
  return listings
    .filter(({ file }) => file.test(name))
    .flatMap(({ section = /[^]+/g, entry }) =>
      [...text.matchAll(section)].flatMap(part =>
        Array.from(part[0].matchAll(entry), ({ index, 0: whole, 1: module = '' }) => {
          const start = part.index + index + whole.lastIndexOf(module);
          return { module, span: { start, end: start + module.length } };
        }),
      ),
    );
}
