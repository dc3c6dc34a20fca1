export interface HookFile {
  /** One character for each byte, so that a hook in any encoding is written back as it was. */
  readonly bytes: string;
  readonly isLink: boolean;
  readonly isExecutable: boolean;
}

/** Git's hooks for one worktree. Paths are absolute. */
export interface Hooks {
  /** Where git looks for them. */
  readonly folder: string;
  /** Whether a setting of the user or the system chose the folder, and not one of this repository. */
  readonly isInherited: boolean;
  /** A link gives the bytes of its target, or none if it leads nowhere. What is too large, or no file, reads as binary. */
  read(path: string): Promise<HookFile | undefined>;
  /** A new file is executable, and an old one keeps its permissions. */
  write(path: string, bytes: string): Promise<void>;
  move(from: string, to: string): Promise<void>;
  /** Sets or removes one of git's settings, in this clone only. */
  configure(key: string, value: string | undefined): Promise<void>;
  /** Whether a hook would find this program, by its name or its path. Nothing is run. */
  finds(program: string): boolean;
}
