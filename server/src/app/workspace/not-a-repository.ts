import { Refusal } from '../../core/base/refusal';

export function notARepository(directory: string): Refusal {
  return new Refusal(
    'not_a_repository',
    `${directory} is not in a git repository. Run "git init" there, or try "sluice demo".`,
  );
}
