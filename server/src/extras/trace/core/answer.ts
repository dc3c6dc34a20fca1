import { count, listed, minuteOf } from '../../../core/base/wording';
import {
  type EntityId,
  type EntityType,
  type Fact,
  type GraphReader,
  type Relation,
  confidences,
  keyOf,
  shortKey,
  typeOf,
} from './graph';

export interface TraceAnswer {
  readonly sentences: readonly string[];
  /** The facts that they rest on. */
  readonly grounds: readonly Fact[];
}

/** What a person most likely wants to know about one thing. `names` are its own and its aliases. */
export function answer(graph: GraphReader, id: EntityId, names: readonly EntityId[]): TraceAnswer {
  const grounds: Fact[] = [];
  const follow =
    (read: (each: EntityId) => readonly Fact[]) =>
    (start: EntityId, relation: Relation): Fact[] => {
      const facts = (start === id ? names : [start]).flatMap(read).filter(fact => fact.relation === relation);
      for (const fact of facts) grounds.push(fact);
      return facts;
    };
  const walk = {
    from: follow(each => graph.factsFrom(each)),
    to: follow(each => graph.factsTo(each)),
    label: (each: EntityId) => graph.entity(each)?.label ?? '',
  };
  return { sentences: answers[typeOf(id)](id, walk), grounds };
}

interface Walk {
  readonly from: (subject: EntityId, relation: Relation) => Fact[];
  readonly to: (object: EntityId, relation: Relation) => Fact[];
  readonly label: (id: EntityId) => string;
}

const subjects = (facts: readonly Fact[]): EntityId[] => [...new Set(facts.map(({ subject }) => subject))];
const objects = (facts: readonly Fact[]): EntityId[] => [...new Set(facts.map(({ object }) => object))];
const names = (ids: readonly EntityId[]): string => listed(ids.map(shortKey));
const named = (id: EntityId): string => `${typeOf(id)} ${shortKey(id)}`;
const runs = (ids: readonly EntityId[]): string => `${ids.length === 1 ? 'run' : 'runs'} ${names(ids)}`;
const latest = (facts: readonly Fact[]): Fact | undefined =>
  facts.reduce<Fact | undefined>((last, fact) => (last && last.time > fact.time ? last : fact), undefined);

const answers: Readonly<Record<EntityType, (id: EntityId, walk: Walk) => string[]>> = {
  evidence: (id, walk) => [producer(id, walk)],
  case(id, walk) {
    const results = walk.to(id, 'result_of');
    const last = latest(results);
    return [
      `Case ${shortKey(id)} has ${count(results.length, 'result')}.`,
      ...(last ? [`The latest: ${producer(last.subject, walk)}`] : []),
    ];
  },
  commit(id, walk) {
    const spent = subjects(walk.to(id, 'spent_on'));
    const changes = objects(walk.from(id, 'holds'));
    const approvals = spent.length > 0 ? spent : changes.flatMap(change => approvalsOf(change, walk));
    const strays = objects(walk.from(id, 'carries')).filter(
      approval => !approvals.includes(approval) && walk.label(approval) === 'integrate',
    );
    return [
      ...approvals.map(approval => approver(approval, named(id), walk)),
      ...(approvals.length === 0
        ? [`Neither the runs in this clone nor the commit itself hold an approval of ${named(id)}.`]
        : []),
      ...changes.flatMap(change => rejections(change, walk)),
      ...strays.map(
        approval =>
          `It carries approval ${shortKey(approval)}, which ${spent.length > 0 ? 'its merge did not use' : 'is for other bytes than these'}.`,
      ),
    ];
  },
  change: (id, walk) => {
    const reviews = subjects(walk.to(id, 'reviewed'));
    return [`Change ${shortKey(id)} was reviewed in ${runs(reviews)}.`, ...fate(id, walk)];
  },
  run(id, walk) {
    const [review] = walk.from(id, 'reviewed');
    if (!review) return [`Run ${shortKey(id)} is not in this clone.`];
    const made = `${count(walk.from(id, 'reported').length, 'finding')} and ${count(walk.from(id, 'produced').length, 'piece')} of evidence`;
    const packs = names(objects(walk.from(id, 'judged_under')));
    return [
      `Run ${shortKey(id)} reviewed ${named(review.object)} under ${packs || 'no pack'}, with ${made}.`,
      ...fate(review.object, walk),
    ];
  },
  approval: (id, walk) => [approver(id, objects(walk.from(id, 'covers')).map(named).join(', '), walk)],
  finding(id, walk) {
    const reports = walk.to(id, 'reported');
    const verdict = latest(walk.to(id, 'triaged'));
    return [
      reports[0]
        ? `${reports[0].detail ?? ''} reported finding ${shortKey(id)} in ${runs(subjects(reports))}.`
        : `The run that reported finding ${shortKey(id)} is not in this clone.`,
      verdict ? `${keyOf(verdict.subject)} marked it ${verdict.detail ?? ''}` : 'Nobody has triaged it.',
    ];
  },
  issue(id, walk) {
    const reviews = subjects(walk.to(id, 'addresses'));
    const commits = reviews
      .flatMap(run => objects(walk.from(run, 'reviewed')))
      .flatMap(change => walk.to(change, 'holds'));
    return [
      `${keyOf(id)} is the requirement of ${runs(reviews)}.`,
      commits.length > 0 ? `It was merged as ${names(subjects(commits))}.` : 'No merge is on record.',
    ];
  },
  rule: (id, walk) => [
    `Rule ${keyOf(id)} fired in ${count(subjects(walk.to(id, 'fired')).length, 'run')} and is cited by ${count(subjects(walk.to(id, 'cites')).length, 'finding')}.`,
  ],
  pack: (id, walk) => [
    `Pack ${keyOf(id)} judged ${count(subjects(walk.to(id, 'judged_under')).length, 'run')} and ${count(subjects(walk.to(id, 'given_under')).length, 'approval')}.`,
  ],
  person(id, walk) {
    const tally = (relation: Relation, noun: string): string =>
      `${relation} ${count(objects(walk.from(id, relation)).length, noun)}`;
    return [
      `${keyOf(id)} ${tally('gave', 'approval')}, ${tally('rejected', 'change')} and ${tally('triaged', 'finding')}.`,
    ];
  },
};

function producer(evidence: EntityId, walk: Walk): string {
  const made = walk
    .to(evidence, 'produced')
    .map(({ subject, time }) => `Run ${keyOf(subject)} produced ${named(evidence)} at ${minuteOf(time)}`);
  return `${made.join('')}, for case ${names(objects(walk.from(evidence, 'result_of')))}: ${walk.label(evidence)}.`;
}

function approvalsOf(change: EntityId, walk: Walk): EntityId[] {
  return subjects(walk.to(change, 'covers')).filter(approval => walk.label(approval) === 'integrate');
}

function fate(change: EntityId, walk: Walk): string[] {
  const approvals = approvalsOf(change, walk);
  return [
    ...(approvals.length > 0
      ? approvals.map(approval => approver(approval, 'the change', walk))
      : ['No approval to integrate it is on record.']),
    ...rejections(change, walk),
    ...subjects(walk.to(change, 'holds')).map(commit => `It was merged as ${named(commit)}.`),
  ];
}

function rejections(change: EntityId, walk: Walk): string[] {
  const withdrawals = walk.to(change, 'withdrew_rejection_of');
  return walk
    .to(change, 'rejected')
    .filter(({ source, time }) => !withdrawals.some(later => later.source === source && later.time >= time))
    .map(({ subject, time }) => `${keyOf(subject)} rejected the change at ${minuteOf(time)}.`);
}

/** It names the person as the record does: merging aliases never changes who approved. */
function approver(approval: EntityId, what: string, walk: Walk): string {
  const rank = ({ confidence }: Fact): number => confidences.indexOf(confidence);
  const [surest] = walk.to(approval, 'gave').sort((left, right) => rank(left) - rank(right));
  if (!surest) return `The run that holds approval ${shortKey(approval)} of ${what} is not in this clone.`;
  const [given] = walk.from(approval, 'approves');
  const packs = names(objects(walk.from(approval, 'given_under')));
  const purpose = walk.label(approval);
  const act = [
    `${keyOf(surest.subject)} approved ${purpose === 'integrate' ? what : `the ${purpose} step of ${what}`}`,
    given && `in ${named(given.object)} at ${minuteOf(given.time)},`,
    packs ? `under ${packs}` : 'under packs that this clone cannot establish',
  ]
    .filter(Boolean)
    .join(' ');
  const revocations = walk
    .to(approval, 'revoked')
    .map(({ subject, time }) => ` ${keyOf(subject)} revoked that at ${minuteOf(time)}.`);
  const sentence =
    surest.confidence === 'claimed'
      ? `Unverified claim: ${act}.`
      : `${act}${surest.confidence === 'verified' ? ' (signature verified)' : ''}.`;
  return sentence + revocations.join('');
}
