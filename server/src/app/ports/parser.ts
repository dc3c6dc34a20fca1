import type { Facts, Grammar } from '../../core/model/facts';

export interface Parser {
  /**
   * Broken code gives the facts that it can. There are none for a text that takes too many steps to parse.
   * With the id of the `blob` that the text is, they are cached.
   */
  facts(grammar: Grammar, text: string, blob?: string): Promise<Facts | undefined>;
}
