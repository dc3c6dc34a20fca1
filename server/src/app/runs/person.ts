import { Refusal } from '../../core/base/refusal';
import type { Signed } from '../../core/model/event';
import { maskSecrets } from '../../core/secrets/mask';
import type { Repository } from '../ports/repository';

/** Who git says is at the keyboard. */
export async function currentPerson(repository: Repository): Promise<string> {
  const name = (await repository.setting('user.email')) ?? (await repository.setting('user.name'));
  if (name !== undefined) return name;
  throw new Refusal(
    'unknown_person',
    'Git does not know who you are, and this is recorded under your name. Run: git config user.email <address>',
  );
}

/** The name and reason that go on the record with a person's act. */
export async function actOf(repository: Repository, reason: string): Promise<Signed> {
  if (reason.trim() === '')
    throw new Refusal('reason_required', 'The reason is blank. Say why, for whoever reads the record later.');
  return { by: await currentPerson(repository), reason: await maskSecrets(reason.trim()) };
}
