import { locatorFor } from '../../core/criteria/locator';
import { citedBy, precedentsIn } from '../../core/findings/citations';
import type { ShownFindings } from '../messages/findings';
import { rangeOfRegion } from '../positions';
import type { Project } from '../project';

/** Adds to each finding the precedents that it cites, where they now stand. */
export async function withPrecedents(project: Project, shown: ShownFindings): Promise<ShownFindings> {
  const criteria = await project.workspace.criteria();
  const precedents = precedentsIn(criteria);
  if (precedents.length === 0) return shown;
  const locate = locatorFor(criteria.files);
  const findings = shown.findings.map(finding => ({
    ...finding,
    precedents: citedBy(finding, precedents).map(({ id, title, ...place }) => ({
      id,
      title,
      location: { uri: project.uriOf(place.file), range: rangeOfRegion(locate(place)) },
    })),
  }));
  return { ...shown, findings };
}
