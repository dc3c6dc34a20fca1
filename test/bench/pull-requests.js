// Replays real pull requests with the built-in perspectives. SLUICE_CLONES is a folder of their repositories.
import { usablePullRequests } from './clones.js';
import { local, median, printTarget, share } from './measure.js';

// P-01 is about security too, but it fires on every file, and counting it would leave nothing to miss.
const perspectivesFor = {
  'Security Vulnerability': ['P-03a', 'P-03b', 'P-04', 'P-12a'],
  Performance: ['P-08a', 'P-08b'],
};
const alarming = 'mu.Lock() eval(password) for x in fetch(process.env.URL) retry';

/** The paths that fire each perspective that fires, by its id. */
function firing({ ChangeIndex, PathIndex, assembleCriteria, selectRule }, edits) {
  const changed = new ChangeIndex(new PathIndex(edits.keys()), edits);
  const fired = assembleCriteria([])
    .rules.map(rule => selectRule(rule, changed, {}))
    .filter(({ fires }) => fires);
  return new Map(
    fired.map(({ rule, matches }) => [
      rule.id,
      { isQuiet: rule.isQuiet, paths: matches.map(({ path }) => path) },
    ]),
  );
}

/** Rewrites the comments of the pull request's files, and adds a blank line after each, with no help from a parser. */
async function commentsAlone(inside, { repository, parser }, entries) {
  const markerOf = path =>
    /\.(?:[cm]?[jt]sx?|go|java|rs|cs|c|h|cc|cpp|hpp|php)$/.test(path)
      ? '//'
      : /\.(?:py|rb)$/.test(path) && '#';
  const files = entries.filter(({ path, newMode }) => newMode.startsWith('100') && markerOf(path));
  const stored = await repository.blobs(
    files.map(({ newBlob }) => newBlob),
    500_000,
  );
  const unsaved = files.flatMap(({ path, newBlob }) => {
    const { text: saved } = stored.get(newBlob);
    const comment = new RegExp(`^([ \\t]*${markerOf(path)} )(.*[^\\\\\\r\\n])$`, 'gm');
    return saved ? { path, saved, text: `${saved.replace(comment, `$1${alarming} $2\n`)}\n\n` } : [];
  });
  return firing(inside, await new inside.CodeReader({ repository, parser }).read([], undefined, unsaved));
}

async function replay(inside, { name, clone, base, head, comments }) {
  const host = inside.nodeHost(local('../../server/packs'), process.env);
  const repository = await host.openRepository(clone);
  const { change } = await inside.pinnedChange({ host, repository }, { kind: 'base', ref: base }, head);
  const ports = { repository, parser: host.parser(repository) };
  const fired = firing(inside, await new inside.CodeReader(ports).read(change.entries));
  const raised = comments
    .filter(({ category }) => category in perspectivesFor)
    .map(({ category, path }) => ({
      category,
      path,
      isMet: perspectivesFor[category].some(id => fired.get(id)?.paths.includes(path)),
    }));
  const special = found => [...found].filter(([, { isQuiet }]) => !isQuiet).map(([id]) => id);
  return {
    name,
    files: change.files.length,
    ids: [...fired.keys()],
    special: special(fired),
    raised,
    byComments: special(await commentsAlone(inside, ports, change.entries)),
  };
}

export async function pullRequests(inside) {
  const usable = usablePullRequests();
  const results = [];
  console.log('| Pull request | Files | Fire | Besides the constant ones |\n| --- | --- | --- | --- |');
  for (const pullRequest of usable) {
    const result = await replay(inside, pullRequest);
    results.push(result);
    console.log(`| ${result.name} | ${result.files} | ${result.ids.length} | ${result.special.join(' ')} |`);
  }

  const sets = results.map(({ ids }) => ids.join());
  const unique = sets.filter(set => sets.indexOf(set) === sets.lastIndexOf(set)).length;
  const counts = results.map(({ ids }) => ids.length);
  // Of an even number, the two in the middle are averaged.
  const middle = (median(counts) - median(counts.map(count => -count))) / 2;
  const raised = results.flatMap(({ name, raised }) => raised.map(comment => ({ name, ...comment })));
  const met = raised.filter(({ isMet }) => isMet).length;
  const noisy = results.filter(({ byComments }) => byComments.length > 0);

  console.log('\n| Figure | Measured | Target |\n| --- | --- | --- |');
  printTarget('Perspectives that the median one fires', middle, 'at most 8', middle <= 8);
  printTarget(
    'With a set that no other has',
    share(unique, sets.length),
    '75%',
    unique >= 0.75 * sets.length,
  );
  printTarget(
    'Security and performance comments whose file fires that kind',
    share(met, raised.length),
    '80%',
    met >= 0.8 * raised.length,
  );
  printTarget(
    'That fire more than the constant ones when only comments change',
    noisy.length,
    '0',
    noisy.length === 0,
  );
  console.log();
  for (const { name, category, path } of raised.filter(({ isMet }) => !isMet))
    console.log(`Not fired: ${category} in ${name}, ${path}`);
  for (const { name, byComments } of noisy)
    console.log(`Fired by comments: ${byComments.join(' ')} in ${name}`);
}
