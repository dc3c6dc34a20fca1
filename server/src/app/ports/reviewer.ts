import type { ReplySchema } from '../../core/formats/reply-schema';

/** As the provider counted them. A command reports none. */
export interface TokenUsage {
  readonly input?: number | undefined;
  readonly output?: number | undefined;
  /** The part of the input that was read from the provider's cache. */
  readonly cached?: number | undefined;
}

export type ReviewerFailure =
  'unauthorized' | 'rate-limited' | 'unavailable' | 'rejected' | 'timed-out' | 'truncated' | 'command-failed';

export type ModelReply =
  | {
      readonly kind: 'replied';
      /** Not masked. */
      readonly text: string;
      /** The model that the provider says it used. */
      readonly model?: string | undefined;
      readonly usage: TokenUsage;
    }
  | {
      readonly kind: 'failed';
      readonly failure: ReviewerFailure;
      /** The cause and the next step. It never holds the key. */
      readonly message: string;
      /** What arrived before it failed. Not masked. */
      readonly partial?: string;
      readonly usage?: TokenUsage;
    };

export interface CompletionOptions {
  /** Asked for as structured output. Some reviewers have none, so the prompt must give the form too. */
  readonly schema?: ReplySchema | undefined;
  /** How many characters at the start of the prompt other prompts share, for the provider's cache. */
  readonly stableLength?: number | undefined;
}

export interface Reviewer {
  /** The source of its findings. */
  readonly name: string;
  /** The model that was asked for. A command's is unknown. */
  readonly model: string | undefined;
  /** A command with its arguments, which may choose a model. Never store or print it. */
  readonly command?: readonly string[];
  readonly maxInputTokens?: number | undefined;
  /** Cancellation throws. */
  complete(prompt: string, signal: AbortSignal, options?: CompletionOptions): Promise<ModelReply>;
}

export interface ReviewerOptions {
  readonly reviewer: Reviewer | undefined;
  readonly signal: AbortSignal;
  /** Told what is about to be sent, and to whom. */
  readonly onSend?: ((message: string) => void) | undefined;
}
