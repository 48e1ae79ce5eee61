import { join } from 'node:path';
import type { Task } from '@threadwise/contracts';
import { embedSequences, type Pretrained, withRuntime } from '@threadwise/models';
import { readSequences, writeVectors } from '@threadwise/tables';

/** Writes vectors.arrow: a frozen encoder's vector for each sequence of a table of tokens. */
export const embed: Task<object, { pretrained: Pretrained; tokens: string }> = async (
  _,
  inputs,
  out,
  context,
) => {
  const sequences = await readSequences(inputs.tokens);
  const vectors = await withRuntime(context, (runtime) =>
    embedSequences(inputs.pretrained, sequences, runtime),
  );
  await writeVectors(join(out, 'vectors.arrow'), vectors);
};
