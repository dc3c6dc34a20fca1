import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { check } from '../../server/src/app/criteria/check';
import { explain } from '../../server/src/app/criteria/explain';
import { preview } from '../../server/src/app/criteria/preview';
import { briefOf } from '../../server/src/app/findings/brief';
import { openTarget } from '../../server/src/app/workspace/review-target';
import { TestFolder, repository, testHost } from './repository';

export const money = 'Round each line of an invoice once.\n';

class RuledRepository extends TestFolder {
  link(links) {
    for (const [path, target] of Object.entries(links)) {
      mkdirSync(dirname(this.path(path)), { recursive: true });
      symlinkSync(target, this.path(path));
    }
    return this;
  }

  async preview(request = {}) {
    return preview(await this.workspace(), request);
  }

  /** The hosts' files whose rules fire on the change, or else on these paths. */
  async firing(...files) {
    const { rules } = await this.preview(files.length > 0 ? { files } : {});
    return rules.flatMap(({ fires, kind, file }) => (fires && kind !== 'perspective' ? file : [])).sort();
  }

  async explain(subject) {
    return explain(await this.workspace(), { subject, absolute: this.path(subject) });
  }

  async target(scope?) {
    return openTarget(await this.workspace(), { scope });
  }

  async brief(maxTokens?) {
    return briefOf(await this.target(), maxTokens);
  }

  async prompt() {
    return (await this.brief()).parts.map(({ prompt }) => prompt).join('');
  }

  async timesSent(text = money) {
    return (await this.prompt()).split(text.trim()).length - 1;
  }

  /** The changed paths that the base makes Cliff. */
  async cliffs() {
    const { paths } = (await this.target()).selection.risk;
    return paths.flatMap(({ path, level }) => (level === 'Cliff' ? path : []));
  }

  check(...paths) {
    return check(testHost(), { directory: this.root, paths });
  }

  async problems(...paths) {
    return (await this.check(...paths)).problems.map(
      ({ file, severity, code }) => `${file} ${severity} ${code}`,
    );
  }
}

/** A repository whose first commit has these files and symbolic links. */
export function ruled(files, links = {}) {
  const repo = new RuledRepository(repository().root).write(files).link(links);
  repo.commit();
  return repo;
}
