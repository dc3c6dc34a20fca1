import { Refusal } from '../../../core/base/refusal';
import type { Wanted } from '../../../core/model/event';
import { evidencePost, fixPost, wikiPost } from './issue-posts';
import { sealed } from './marker';
import type { Material } from './material';
import { type Destination, type Publication, pullRequestParts } from './publication';
import { reviewPost, statusPost, summaryPost } from './pull-request-posts';
import { Writer } from './writer';

const usualWikiTitle = 'Sluice status';

export function buildPublication(wanted: Wanted, destination: Destination, material: Material): Publication {
  const { pull_request: number, issues = [], wiki, fix } = wanted;
  const parts = wanted.parts?.length ? wanted.parts : number === undefined ? [] : pullRequestParts;
  if (number === undefined && parts.some(part => part !== 'status'))
    throw new Refusal('usage', 'A review or a summary goes on a pull request. Add --pr NUMBER.');
  if (wiki !== true && wiki?.trim() === '')
    throw new Refusal('usage', "The wiki page's title is blank. Give one, or leave it out.");

  const writer = new Writer(destination.tracker);
  // The status comes last, so that whoever it calls to the pull request finds the rest there.
  const contents = [
    ...[...new Set(issues)].sort((a, b) => a - b).map(issue => evidencePost(issue, material, writer)),
    wiki !== undefined && wikiPost(wiki === true ? usualWikiTitle : wiki.trim(), material, writer),
    fix !== undefined && fixPost(fix, material, writer),
    number !== undefined && parts.includes('review') && reviewPost(number, material, writer),
    number !== undefined && parts.includes('summary') && summaryPost(number, material, writer),
    parts.includes('status') && statusPost(number ?? null, material, writer),
  ];
  return {
    version: 1,
    destination,
    change_digest: material.changeDigest,
    writes: contents.flatMap(content => (content ? [sealed(content, writer)] : [])),
    notes: [...writer.notes],
  };
}
