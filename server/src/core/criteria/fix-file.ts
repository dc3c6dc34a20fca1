import type { Config } from '../../generated/config';
import { type Fixed, fixAll } from '../documents/fix-all';
import { formatOf } from '../formats/criteria-formats';
import type { CriteriaFile } from '../model/criteria';
import type { FileProblem } from '../model/problem';

/** A file's text after every automatic fix. `problems` are those found for its present text. */
export function fixFile(file: CriteriaFile, problems: readonly FileProblem[], config: Config): Fixed {
  const { path, kind, profile } = file;
  return fixAll(file.text, text => {
    if (text === file.text) return problems.filter(found => found.file === path);
    return formatOf(kind)
      .read({ path, text }, { profile })
      .problems.filter(({ code }) => config.problems?.[code] !== 'off');
  });
}
