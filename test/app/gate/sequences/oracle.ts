// The gate's rules once more, over plain texts and a log of what happened. They import nothing.

const has = (tree, file, text) => tree[file]?.text.includes(text) ?? false;
const same = (left, right, file) => JSON.stringify(left[file]) === JSON.stringify(right[file]);
const cliffPaths = /^(secure\/|infra$|\.sluice\/config)/;

export const isCliff = ({ from, to, files }) =>
  files.some(file => [from, to].some(tree => cliffPaths.test(tree[file]?.path)));

/**
 * Git cannot always tell whose work an event was, so the rules are read twice. With `must`, every doubt favours
 * the change, and what is left must hold it. Without, every doubt counts against it, and if nothing is left it
 * must be allowed.
 */
export function objections(log, change, must) {
  const { from, to, files, key, scope, rules } = change;
  const [counts, excuses] = must ? [change.surely, change.possibly] : [change.possibly, change.surely];
  const all = (kind, since?) => log.slice(log.indexOf(since) + 1).filter(event => event.kind === kind);
  const byModels = since => all('review', since).filter(({ source }) => source !== 'lint');
  const isOfThis = event => event.key === key && event.rules === rules;
  const isApproved = since =>
    must && all('approval', since).some(event => isOfThis(event) && !(event.isSpent && scope === 'main'));
  const saw = (review, file) => review.files.includes(file) && (must || !review.isDoubtful);
  const isAsWide = review => must || review.scope === 'main' || scope !== 'main';

  function holds(blocker) {
    const { source, file, text, isUnplaced } = blocker;
    const stands = has(to, file, text);
    const isInPlace = tree => tree[file].path === blocker.to[file].path;
    const isAdded = stands && !has(from, file, text) && (!must || (isInPlace(to) && !isUnplaced));
    // A scope that shows neither the flagged file, nor its move, nor the edits that break it, may pass.
    const breaksIt = !blocker.files.includes(file) && blocker.files.some(other => files.includes(other));
    const isInView = files.includes(file)
      ? scope === 'main' || [from, to].some(isInPlace)
      : stands && breaksIt;
    if (!(isAdded || counts(blocker)) || (must && !isInView)) return false;

    const checks = all('check').filter(check => check.source === source && check.text === text);
    const isRefuted =
      checks.some(({ verdict, quoted }) => verdict === 'refuted' && has(to, file, quoted)) &&
      !checks.some(
        check => check.verdict === 'confirmed' && counts(check) && check.to[file].path === to[file]?.path,
      );
    if (must && stands && isRefuted) return false;

    const isFix = fix => fix.text === text && !has(blocker.to, file, fix.cited) && has(to, file, fix.cited);
    const silenceCounts = review =>
      (isUnplaced ? must : !stands && !has(review.to, file, text) && isAsWide(review)) ||
      (must && source === 'lint' && !same(review.to, blocker.to, file) && !same(to, blocker.to, file));
    const ends = review =>
      review.fixes?.some(isFix) ||
      (saw(review, file) && !review.flagged.includes(text) && silenceCounts(review));
    const isOfThisWork = review => excuses(review) || (must && same(review.to, to, file));
    const isIt = event => event.source === source && event.text === text;
    if (all('review', blocker).some(each => each.source === source && isOfThisWork(each) && ends(each)))
      return false;
    return !((!stands || all('dismissal').some(isIt)) && isApproved(all('blocker').find(isIt)));
  }

  const isRedone = (cut, file) =>
    byModels(cut).some(review => saw(review, file) && (must || excuses(review)) && isAsWide(review));
  const filesOf = ({ files, doubts = [] }) => (must ? files : [...files, ...doubts]);
  const isOpen = cut => filesOf(cut).some(file => (!must || files.includes(file)) && !isRedone(cut, file));
  const isLast = event => all('run', event).length + all('review', event).length === 0;
  const hasFailed = event => (must ? isOfThis(event) && counts(event) && isLast(event) : event.key === key);
  const hasBase = (review, file) =>
    review.isOfAnyBase || (same(review.from, from, file) && review.rules === rules);
  const isCovered = file =>
    (must && !file.endsWith('.ts')) ||
    byModels().some(review => saw(review, file) && same(review.to, to, file) && hasBase(review, file));
  const hasRun = all('run').some(run => run.key === key && JSON.stringify(run.from) === JSON.stringify(from));
  const open = all('blocker').filter(holds);

  const found = {
    blocker: open.some(({ file, text }) => has(to, file, text)),
    'outdated blocker': open.some(({ file, text }) => !has(to, file, text)),
    'cut reply': all('cut').filter(counts).some(isOpen),
    'failed reviewer': all('failure').some(hasFailed),
    'broken inbox': change.hasBrokenInbox,
    'not reviewed': change.requiresReview && !files.every(isCovered),
    secret: files.some(file => has(to, file, 'ghp_') && !has(from, file, 'ghp_')),
    'sixth pattern': files.includes('total.ts') && has(to, 'total.ts', 'wrong') && hasRun,
    rejection: all('rejection').some(event => event.key === key),
    cliff: isCliff(change) && !isApproved(),
  };
  return Object.keys(found).filter(why => found[why]);
}
