import type { Answers, Question } from '../../../core/authoring/interview';
import type { Occurrence } from '../../../core/findings/occurrences';
import { isTopic } from './record-precedent';

/** What "Record Precedent" still has to ask. Triage answers the first two. */
export function nextQuestion({ triage }: Occurrence, answers: Answers): Question | undefined {
  const untriaged: Question[] = [
    {
      key: 'verdict',
      prompt: 'May such code merge?',
      choices: [
        { value: 'allow', label: 'Allow it', detail: 'A reviewer should let it pass.' },
        { value: 'reject', label: 'Reject it', detail: 'A reviewer should stop it.' },
      ],
    },
    { key: 'reason', prompt: 'Why? This is kept for people, and no model is sent it.' },
  ];
  const questions: Question[] = [
    ...(triage && triage.state !== 'open' ? [] : untriaged),
    {
      key: 'topic',
      prompt: 'Give a prefix for a new precedent, or the id of one to replace.',
      example: 'SEC, or SEC-001',
    },
    {
      key: 'decision',
      prompt: 'What should a reviewer do with such code?',
      example: 'Scripts that run only in CI may read the environment.',
    },
    { key: 'procedure', prompt: 'How does a reviewer tell that this applies? You may leave this blank.' },
  ];
  const complaintAbout = (key: string, answer: string): string | undefined => {
    if (key === 'topic' && !isTopic(answer)) return 'Give letters such as SEC, or an id such as SEC-001.';
    return key !== 'procedure' && answer.trim() === '' ? 'This cannot be blank.' : undefined;
  };
  for (const question of questions) {
    const answer = answers[question.key];
    const complaint = answer === undefined ? undefined : complaintAbout(question.key, answer);
    if (answer === undefined || complaint !== undefined) return { ...question, complaint };
  }
  return undefined;
}
