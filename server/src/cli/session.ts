import { resolve } from 'node:path';
import { Readable } from 'node:stream';
import type { Host } from '../app/workspace/host';
import { notARepository } from '../app/workspace/not-a-repository';
import type { Workspace } from '../app/workspace/workspace';
import { megabytes } from '../core/base/limits';
import { Refusal, UnreadableInput } from '../core/base/refusal';
import type { Annotation } from '../core/model/finding';
import { hasLongList, jsonParts } from './json-parts';
import { type Style, styleFor } from './text/style';

export const exitCodes = { fine: 0, errors: 1, unchecked: 2, waiting: 3 } as const;
export type ExitCode = (typeof exitCodes)[keyof typeof exitCodes];

const versioned = (value: object): object => ({ schema_version: 1, ...value });

export const versionedJson = (value: object): string => JSON.stringify(versioned(value), undefined, 2);

/** One invocation of the command line: where it runs, where it prints, and how it ends. */
export class Session {
  readonly host: Host;
  readonly style = styleFor(process.stdout);
  #directory: string | undefined;
  /** What --format says. */
  format: string | undefined;
  exitCode: ExitCode = exitCodes.fine;
  /** For a command that throws. */
  failureCode: ExitCode = exitCodes.unchecked;

  constructor(host: Host) {
    this.host = host;
  }

  /** Node throws if it has been deleted, so it is not asked for until a failure can be reported. */
  get directory(): string {
    return this.#directory ?? process.cwd();
  }

  async changeDirectory(path: string): Promise<void> {
    const found = await this.host.disk.inspect(this.resolve(path));
    if (found?.kind !== 'folder')
      throw new Refusal('no_such_path', `Cannot change to ${path}: it is not a folder. Check the path.`);
    this.#directory = found.realPath;
  }

  resolve(path: string): string {
    return resolve(this.directory, path);
  }

  /** A key's path starts from the current folder, unless it starts from home or is the key itself. */
  resolveKey(key: string): string {
    return /^(~|key::)/.test(key) ? key : this.resolve(key);
  }

  /** With `readAhead`, git scans the working tree while the rest of the code loads. */
  async workspace({ readAhead = false } = {}): Promise<Workspace> {
    const repository = await this.host.openRepository(this.directory);
    if (!repository) throw notARepository(this.directory);
    const view = repository.openView({ runFilters: false });
    if (readAhead) view.readAhead();
    const { Workspace } = await import('../app/workspace/workspace');
    return new Workspace(this.host, repository.root, repository, view);
  }

  /** For commands that record or decide, whose digests must be those that git will store. */
  async exactWorkspace(): Promise<Workspace> {
    return (await this.workspace()).reopen({ runFilters: true });
  }

  /** Runs work that Ctrl+C cancels in good order, so that its processes end and its worktree is removed. */
  async cancellable<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const controller = new AbortController();
    const cancel = (): void =>
      controller.abort(new Refusal('cancelled', 'Cancelled. Run the command again to go on from here.'));
    const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
    // npx passes on a signal that the terminal has already sent, and the second must not cut the clean-up short.
    for (const name of signals) process.on(name, cancel);
    try {
      return await work(controller.signal);
    } catch (error) {
      // Ctrl+C also reaches any git that is running, whose failure is then no news.
      controller.signal.throwIfAborted();
      throw error;
    } finally {
      for (const name of signals) process.off(name, cancel);
    }
  }

  /** Progress and questions go to standard error, so that the result can be piped. */
  tell(...lines: readonly string[]): void {
    process.stderr.write(`${lines.join('\n')}\n`);
  }

  /** A file that the user named, or standard input for "-". */
  async readInput(path: string, maxBytes: number): Promise<string> {
    if (path !== '-') return this.host.disk.readText(this.resolve(path), maxBytes);
    const chunks: Buffer[] = [];
    let bytes = 0;
    for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
      bytes += chunk.length;
      if (bytes > maxBytes)
        throw new UnreadableInput(
          'limit_exceeded',
          `Standard input is over the limit of ${megabytes(maxBytes)}. Check the command that writes it.`,
        );
      chunks.push(chunk);
    }
    const input = Buffer.concat(chunks);
    // A tool's output in another encoding is mostly ASCII, and is read. None of UTF-16 would be.
    if (/^(fffe|feff)$/.test(input.toString('hex', 0, 2)))
      throw new UnreadableInput(
        'unreadable_file',
        'Standard input is UTF-16. Send it as UTF-8.',
        input.toString().replaceAll('\0', ''),
      );
    return input.toString();
  }

  print(...lines: readonly string[]): void {
    if (lines.length > 0) process.stdout.write(`${lines.join('\n')}\n`);
  }

  printJson(value: object): void {
    // A pipe takes the parts only as fast as they are read, and the process lasts until it has.
    if (!hasLongList(value)) this.print(versionedJson(value));
    else Readable.from(jsonParts(versioned(value))).pipe(process.stdout);
  }

  /** Prints in the chosen format if it is one for code hosts, and says whether it was. */
  async annotate(
    annotations: () => readonly Annotation[],
    sources: readonly string[],
    someFile?: string,
  ): Promise<boolean> {
    const { format } = this;
    if (format === 'sarif') {
      const { toSarif } = await import('../core/formats/sarif/write');
      this.print(JSON.stringify(toSarif(annotations(), sources, someFile), undefined, 2));
    } else if (format === 'github') {
      const { toGithubAnnotations } = await import('../core/formats/github/annotations');
      process.stdout.write(toGithubAnnotations(annotations()));
    } else if (format === 'gitlab') {
      const { toCodeQuality } = await import('../core/formats/gitlab/write');
      this.print(JSON.stringify(toCodeQuality(annotations(), someFile), undefined, 2));
    } else return false;
    return true;
  }

  /** Prints a result in the chosen format. */
  present<T extends object>(result: T, asText: (result: T, style: Style) => readonly string[]): void {
    if (this.format === 'json') this.printJson(result);
    else this.print(asText(result, this.style).join('\n'));
  }
}
