import fc from 'fast-check';

const weighted = weights =>
  fc.constantFrom(...Object.entries(weights).flatMap(([value, weight]) => Array(weight).fill(value)));

const history =
  'commit|amend|branch|rename|detach|commitIndex|advance+rebase|commit+advance+amend+rebase|stash+unstash|skew|move|stage';
const away = 'sibling|sibling|worktree|worktree|remake';
const flag = 'fault review|import|import|lint|drop+gate';

/**
 * Acts drawn one by one seldom meet, so they are drawn in short episodes about one file. "a|b" is a choice,
 * "a+b" is both, "-" is nothing, and "a:x" does it in the manner x.
 */
const episodes = {
  [`${flag} ${history} ${history} fix|fix|note gate`]: 5,
  [`${flag} -|commit note|fix -|${history} review:careless|import:careless|lint:careless|drop:careless gate`]: 4,
  [`${flag} -|commit ${away} note|fix -|import:careless gate back+hop|hop+back fix gate`]: 4,
  [`${flag} commit branch|worktree fix import back+hop fix gate`]: 1,
  [`${flag} fix import|review -|commit|${away} repeat gate`]: 2,
  [`${flag} commit ${away} repeat gate -|branch|commit fix gate`]: 1,
  'fault review|import -|guard|guard review:forgiving -|guard|note gate': 2,
  [`${flag} triage -|fix gate approve note gate`]: 1,
  [`${flag} land sibling|rebase note import|- gate`]: 1,
  'fix remember skew:fast import|review skew fault import|review|lint restore gate': 2,
  'note review:suspicious|import:suspicious commit note import:careless gate': 1,
  'note|fault drop -|note|fix|commit+sibling+note+gate+back gate': 3,
  'fault drop note|stash+unstash|commit+sibling+back review:careless gate': 1,
  'note import|review commit note import|- gate': 1,
  'note -|import commit note import:working|review:working gate:main': 2,
  [`note|lengthen review:cut|review:cut|review:failure|importCut -|note|${history} gate -|review|import`]: 4,
  'lengthen brief -|-|note answer gate': 2,
  'note dropCut gate honestFix': 1,
  'note import reject -|commit|branch gate revoke|note gate': 1,
  [`note import approve ${history} -|note gate`]: 1,
  'commit note:cliff import approve:main land proposeAgain -|clone|clone import:main gate:main': 1,
  'note commit clone gate': 1,
  'note:cliff chooseOwnBase commit note gate:main': 1,
  'note bringOwnReport -|commit|commit+clone gate:main': 1,
  'commit submodule|latinName|leak|move:cliff -|stage gate discard': 2,
  'commit sum|sum|latinText review gate discard': 2,
  'commit note table import gate discard': 1,
  [`${history} ${away}|back|hop|unstash|stash|discard ${history} note gate`]: 2,
};

/** Every fourth sequence also has a reviewer that answers the check of its blocker. */
const checkEpisodes = {
  [`fault review:refuted guard gate review:refuted|review:confirmed|review:lying -|${history} gate -|guard|fix review:refuted gate`]: 1,
};

const manners = {
  cut: { ending: 'cut' },
  failure: { ending: 'failure' },
  cliff: { file: 'c.ts' },
  main: { scope: 'main' },
  working: { scope: 'working' },
  fast: { number: 0 },
  ...Object.fromEntries(['refuted', 'confirmed', 'lying'].map(verdict => [verdict, { verdict }])),
  ...Object.fromEntries(['careless', 'forgiving', 'suspicious'].map(manner => [manner, { manner }])),
};

const scope = weighted({ main: 3, working: 1, staged: 1 });
const theme = fc.record({
  scope,
  file: weighted({ 'a.ts': 6, 'b.ts': 3, 'c.ts': 1 }),
  source: weighted({ first: 4, second: 1 }),
});
const details = fc.record({
  number: fc.nat(5),
  how: weighted({ commit: 4, stash: 1, discard: 1 }),
  // Now and then a step strays from its episode's scope, file or source.
  stray: fc.oneof({ arbitrary: fc.constant({}), weight: 7 }, { arbitrary: theme, weight: 1 }),
});

const episodeOf = choice =>
  fc.tuple(weighted(choice), theme).chain(([text, shared]) =>
    fc
      .tuple(...text.split(' ').map(choices => fc.tuple(fc.constantFrom(...choices.split('|')), details)))
      .map(chosen =>
        chosen.flatMap(([names, { stray, ...rest }]) =>
          names
            .split('+')
            .filter(name => name !== '-')
            .flatMap(name => {
              const [act, manner] = name.split(':');
              const step = {
                act,
                manner: 'honest',
                isSmall: text.includes('lengthen'),
                ...shared,
                ...rest,
                ...stray,
                ...manners[manner],
              };
              const needsIndex =
                step.scope === 'staged' && /^(review|import|lint|brief|gate)/.test(act) && step.number > 0;
              return needsIndex ? [{ act: 'stage' }, step] : [step];
            }),
        ),
      ),
  );

const episode = episodeOf(episodes);
const sequence = fc.record({
  setup: fc.record({
    requiresReview: fc.boolean(),
    hasBase: fc.constantFrom(true, true, false),
    isSigned: fc.constantFrom(true, false, false),
  }),
  steps: fc
    .tuple(
      episode,
      episode,
      theme.map(last => [{ act: 'honestFix', ...last }]),
    )
    .map(parts => parts.flat()),
});

export function sequenceOf(seed) {
  const sample = arbitrary => fc.sample(arbitrary, { seed, numRuns: 1, unbiased: true })[0];
  const { setup, steps } = sample(sequence);
  return { setup, steps: seed % 4 === 0 ? [...sample(episodeOf(checkEpisodes)), ...steps] : steps };
}
