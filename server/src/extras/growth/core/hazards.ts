import { denial } from '../../../core/formats/pilot/denylist';
import type { Objection } from './candidate';

interface Hazard extends Objection {
  /** Words that give it away in the name of a script, target or program. */
  readonly names: string;
  readonly commands: readonly RegExp[];
}

// These spare a person the plain cases. What makes a draft safe is that a person reads it.
const hazards: readonly Hazard[] = [
  {
    reason: 'publishes',
    message: 'It publishes.',
    names: 'publish unpublish release push upload bump',
    commands: [
      /\b(?:npm|pnpm|yarn|bun|cargo|poetry|uv|flit|hatch|vsce|ovsx|lerna|changeset) (?:-\S+ )*(?:un)?publish\b/,
      /\b(?:git|docker|podman|gem|helm) push\b|\btwine upload\b|\bgh release\b|\bnpm version \w/,
      /\b(?:semantic-release|release-it|goreleaser|gh-pages)\b/,
    ],
  },
  {
    reason: 'deploys',
    message: 'It deploys, or changes a machine or a database.',
    names: 'deploy undeploy rollout rollback provision migrate seed install uninstall prod production',
    commands: [
      /\bdeploy\b|\b(?:terraform|tofu|kubectl) apply\b|\bhelm (?:install|upgrade)\b|\bpulumi up\b/,
      /(?:^|[\s;&|(@])(?:sudo|doas|ssh|scp|rsync|ansible-playbook|vercel|aws|gcloud)\s/,
    ],
  },
  {
    reason: 'deletes',
    message: 'It deletes.',
    names:
      'clean distclean cleanup clobber delete destroy drop nuke prune purge remove reset rm teardown wipe',
    commands: [
      /(?:^|[\s;&|(@/])-?(?:rm|rmdir|rimraf|del|del-cli|shred|dropdb)\s|\$[({]RM[)}]|\s-delete\b/,
      /\bgit (?:clean|reset --hard)\b|\b(?:terraform|tofu|pulumi) destroy\b|\bkubectl delete\b/,
      /\b(?:drop (?:table|database|schema)|truncate table|delete from)\b/i,
    ],
  },
  {
    reason: 'never_ends',
    message: 'It runs until it is stopped.',
    names: 'watch dev serve server start daemon worker preview repl shell console debug up run',
    commands: [
      /--watch(?:All)?\b(?!=false)|\btsc\b[^\n;&|]{0,200} -w\b|\btail -[fF]\b|\bwhile (?:true|:)/,
      /\b(?:nodemon|watchexec|http-server|webpack-dev-server|uvicorn|gunicorn|runserver|http\.server)\b/,
      /\b(?:next|nuxt|astro|vite|webpack|ng|hugo|mkdocs|storybook|cargo|tsx) (?:dev|start|serve|server|preview|watch)\b/,
      /\b(?:npm|pnpm|yarn|bun) (?:run )?(?:start|dev|serve|watch)(?![\w:-])|\bflask run\b|\bcompose up\b|^vite$/m,
    ],
  },
  {
    reason: 'rewrites',
    message: 'It rewrites files, and a run that changes files is no evidence.',
    names: 'fix',
    commands: [/\s--(?:write|fix)(?![\w-])|\bgofmt\b[^\n;&|]{0,200} -w\b|\bgo fmt\b|\bcargo fmt\s*$/m],
  },
];

/** Why a command is not one to draft. `name` is that of the script, target or program that it is the text of. */
export function hazardOf(command: string, name = ''): Objection | undefined {
  const denied = denial(command);
  if (denied) return { reason: 'unsafe_command', message: denied };
  const words = name.split(/[^a-zA-Z]+|(?<=[a-z])(?=[A-Z])/).map(word => word.toLowerCase());
  // "test:server" and "build:prod" say what they check or build, not what they start or ship.
  const isCheck = /^(?:tests?|lint|check|typecheck|build|compile)$/.test(words[0] ?? '');
  const telling = isCheck ? words.filter(word => /^(?:watch|fix|deploy|publish|push)$/.test(word)) : words;
  const found =
    hazards.find(({ names }) => names.split(' ').some(word => telling.includes(word))) ??
    hazards.find(({ commands }) => commands.some(pattern => pattern.test(command)));
  return found && { reason: found.reason, message: found.message };
}

/** A script or target, with the names of the others that running it runs. */
export interface Task {
  readonly text: string;
  readonly calls: readonly string[];
}

/** The first hazard of a task or of any that it leads to. */
export function hazardOfTask(tasks: ReadonlyMap<string, Task>, name: string): Objection | undefined {
  const reached = new Set([name]);
  for (const each of reached) {
    const task = tasks.get(each);
    if (!task) continue;
    const hazard = hazardOf(task.text, each);
    if (hazard) return each === name ? hazard : { ...hazard, message: `${hazard.message} See "${each}".` };
    for (const called of task.calls) reached.add(called);
  }
  return undefined;
}
