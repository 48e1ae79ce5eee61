import { join } from 'node:path';
import { EXAMPLES, type Task } from '@threadwise/contracts';
import { packSequences, readIds, readTokens, unpackSequences, writeTokens } from '@threadwise/tables';

export interface GatherInputs {
  /** Each split's <split>.arrow of one input, and the ids of its rows. */
  splits: Record<'tokens' | 'ids', string>[];
  /** The pool's ids.development.parquet */
  order: string;
}

/** Writes development.arrow: an input's tokens for the pool's development items, in their order. */
export const gather: Task<object, GatherInputs> = async (_, inputs, out) => {
  const examples = new Map<string, { tokens: Int32Array; label: string }>();
  for (const split of inputs.splits) {
    const [table, ids] = [await readTokens(split.tokens, EXAMPLES), await readIds(split.ids)];
    unpackSequences(table).forEach((tokens, row) =>
      examples.set(ids[row]!, { tokens, label: table.label[row]! }),
    );
  }
  const ordered = (await readIds(inputs.order)).map((id) => examples.get(id)!);
  await writeTokens(join(out, 'development.arrow'), EXAMPLES, {
    ...packSequences(ordered.map(({ tokens }) => tokens)),
    label: ordered.map(({ label }) => label),
  });
};
