import { count } from '../../base/wording';

export const maxCommits = 30;
/** Far more than is shown, so that a secret in what is shown is whole when it is masked. */
export const maxMessageLength = 20_000;
const maxLength = 2000;
const maxSubjectLength = 150;

const trailer = /^(?:[\w-]+-by|Change-Id|Cc): .*$|^\(cherry picked from commit \w+\)$/gim;

const cut = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length).replace(/[\uD800-\uDBFF]$/, '')}…` : text;

/** What commit messages say of a change: the subjects, then as much of the bodies as fits. They must be masked. */
export function purposeOfCommits(messages: readonly string[]): string {
  const commits = [...new Set(messages.map(message => message.replace(trailer, '').trim()))]
    .filter(Boolean)
    .map(message => {
      const [subject = '', ...body] = message.split('\n');
      return {
        subject: cut(subject.trim(), maxSubjectLength),
        body: body.join(' ').replace(/\s+/g, ' ').trim(),
      };
    });
  let room = maxLength;
  const named = commits.filter(({ subject }) => (room -= subject.length) >= 0);
  const bodies = named.filter(({ body }) => body !== '').length;
  const share = Math.floor(room / Math.max(bodies, 1));
  const lines = named.map(
    ({ subject, body }) => `- ${subject}${body && share > 0 ? `: ${cut(body, share)}` : ''}`,
  );
  const rest = commits.length - named.length;
  if (rest > 0) lines.push(`- and ${count(rest, 'more commit')}`);
  return lines.length > 0 ? ['Commit messages:', ...lines].join('\n') : '';
}
