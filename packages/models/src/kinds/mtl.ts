import { join } from 'node:path';
import {
  input,
  KEY_LIMIT,
  listInput,
  lookUpWeights,
  openSession,
  reshape,
  seededDropout,
  type SessionOptions,
  type Tensor,
  type Weights,
} from '@threadwise/autograd';
import { type LabelSpace, labelSpaceSchema, UserError } from '@threadwise/contracts';
import { columnCount, probabilities } from '@threadwise/labels';
import { createRandom } from '@threadwise/random';
import { readJson, writeJson } from '@threadwise/tables';
import * as z from 'zod';
import { readWeights } from '../encoders/encoder-weights.ts';
import { type Alphas, targetsOf } from '../losses.ts';
import type { Lesson, ModelKind } from '../model-kind.ts';
import { openEpoch } from '../mtl/epoch.ts';
import { HIDDEN_SIZE, mtlLogits, mtlShapes, newMtlWeights } from '../mtl/net.ts';
import type { Runtime } from '../runtime.ts';
import { writeSafetensors } from '../safetensors.ts';

/** The last weights are kept: there is no early stopping. */
const EPOCHS = 50;

/** The nets are too small to gain from a GPU, or from more threads. */
const OPTIONS: SessionOptions = { device: 'cpu', threads: 1 };

/** `width` is that of the sentence vectors. */
const schema = z.object({ space: labelSpaceSchema, width: z.int().positive() });
const MTL_MODEL = { kind: 'mtl-model', version: 1, schema };

export interface MtlModel extends z.infer<typeof schema> {
  weights: Weights;
}

/** MTL is a space of labels or targets with α = 0, MTL-XLD the same with α > 0, and MTL-LP the powerset. */
export const mtl: ModelKind<Float32Array, Alphas, MtlModel> = {
  async *fit(lesson, points, runtime) {
    const shape = { space: lesson.space, width: lesson.train.rows[0]!.length };
    for (const alphas of points)
      yield { model: { ...shape, weights: await fitNet(lesson, alphas, runtime) } };
  },

  async predict({ space, width, weights }, vectors, { keep }) {
    const columns = columnCount(space);
    if (vectors.length * columns === 0) return vectors.map(() => []);
    if (vectors[0]!.length !== width) {
      throw new UserError(
        `The vectors have ${vectors[0]!.length} numbers, and the model was trained on vectors of ${width}. Make them as those were made.`,
      );
    }
    const shapes = mtlShapes(space, width);
    const session = await keep(sessionKey('forward', space, width), () => {
      const inputs = Array.from(shapes.values(), (shape) => input('float32', shape));
      const entries = listInput('float32');
      const z = mtlLogits(lookUpWeights(shapes.keys(), inputs), reshape(entries, [-1, width]));
      return openSession([...inputs, entries], [reshape(z, [-1])], OPTIONS);
    });
    const { data } = stack(vectors);
    const ordered = Array.from(shapes.keys(), (name) => weights.get(name)!);
    const [logits] = await session.run([...ordered, { data, shape: [data.length] }]);
    return vectors.map((_, i) =>
      probabilities(space, [...logits!.data.subarray(i * columns, (i + 1) * columns)]),
    );
  },

  async save(model, folder) {
    await writeJson(join(folder, 'model.json'), MTL_MODEL, model);
    await writeSafetensors(join(folder, 'model.safetensors'), model.weights);
  },

  async load(files) {
    const { space, width } = await readJson(files.model, MTL_MODEL);
    return { space, width, weights: await readWeights(files.weights, mtlShapes(space, width)) };
  },
};

async function fitNet(
  { space, train: { rows, labels }, seed }: Lesson<Float32Array>,
  alphas: Alphas,
  { keep }: Runtime,
): Promise<Weights> {
  const width = rows[0]!.length;
  const initial = newMtlWeights(space, width, seed);
  // A fold's items may hold no label at all.
  if (columnCount(space) === 0) return initial;
  const targets = labels.map((label) => targetsOf(space, label, alphas));
  const tables = {
    vectors: stack(rows),
    truth: stack(targets.map(({ truth }) => truth)),
    negatives: stack(targets.map(({ negatives }) => negatives)),
  };
  // One pool of masks serves every fit. A fit's seed picks its rows.
  const session = await keep(sessionKey('epoch', space, width), () =>
    openEpoch(space, width, seededDropout(0, HIDDEN_SIZE), OPTIONS),
  );
  const zeros = Array.from(initial.values(), ({ data, shape }) => ({ data: data.map(() => 0), shape }));
  let state = [...initial.values(), ...zeros, ...zeros];
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    const random = createRandom(seed, 'epoch', epoch);
    const order = random.shuffle([...labels.keys()]);
    state = await session.run(state, tables, { epoch, order, firstKey: random.below(KEY_LIMIT / 2) });
  }
  if (state.some(({ data }) => !data.every(Number.isFinite))) {
    throw new UserError(
      'An MTL net overflowed, because its sentence vectors hold numbers that are huge or not finite. ' +
        'Scale the vectors so that their entries are near 1.',
    );
  }
  return new Map(Array.from(initial.keys(), (name, i) => [name, state[i]!]));
}

/** Nets of one shape share a session, whatever their data, α and seed. */
function sessionKey(graph: string, space: LabelSpace, width: number): string {
  const columns = space.kind === 'targets' ? space.classes.map(({ length }) => length) : columnCount(space);
  return JSON.stringify([graph, space.kind, columns, width]);
}

function stack(rows: readonly ArrayLike<number>[]): Tensor {
  const width = rows[0]!.length;
  const data = new Float32Array(rows.length * width);
  rows.forEach((row, i) => data.set(row, i * width));
  return { data, shape: [rows.length, width] };
}
