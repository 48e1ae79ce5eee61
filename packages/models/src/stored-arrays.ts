import { join } from 'node:path';
import { labelSpaceSchema } from '@threadwise/contracts';
import { codePoints, readJson, writeJson } from '@threadwise/tables';
import * as z from 'zod';
import type { FittedModel, ModelKind, Row } from './model-kind.ts';
import { readSafetensors, writeSafetensors } from './safetensors.ts';

/**
 * `save` and `load` for a model made of lists. `json` names what model.json holds besides the space. A list of "words"
 * goes with the weights, since it gives away text and only weights can be held back when a result is shared.
 */
export function storedAs<M extends FittedModel>(
  kind: string,
  lists: Partial<Record<keyof M & string, 'numbers' | 'words'>>,
  json: z.ZodRawShape = {},
): Pick<ModelKind<Row, unknown, M>, 'save' | 'load'> {
  const artifact = { kind, version: 1, schema: z.object({ space: labelSpaceSchema, ...json }) };
  const names = Object.keys(lists) as (keyof M & string)[];
  return {
    async save(model, folder) {
      await writeJson<object>(join(folder, 'model.json'), artifact, model);
      const tensors = names.map((name) => {
        const data = lists[name] === 'words' ? packWords(model[name] as string[]) : (model[name] as Row);
        return [name, { data, shape: [data.length] }] as const;
      });
      await writeSafetensors(join(folder, 'model.safetensors'), new Map(tensors));
    },
    async load(files) {
      const tensors = await readSafetensors(files.weights);
      const entries = names.map((name) => {
        const { data } = tensors.get(name)!;
        return [name, lists[name] === 'words' ? unpackWords(data) : data];
      });
      return { ...(await readJson(files.model, artifact)), ...Object.fromEntries(entries) } as M;
    },
  };
}

/** Their code points, each word ended by a line feed. */
function packWords(words: readonly string[]): Int32Array {
  return codePoints(words.map((word) => `${word}\n`).join(''));
}

function unpackWords(data: Row): string[] {
  return Array.from(data, (codePoint) => String.fromCodePoint(codePoint))
    .join('')
    .split('\n')
    .slice(0, -1);
}
