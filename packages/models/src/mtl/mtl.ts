import {
  input,
  KEY_LIMIT,
  listInput,
  lookUpWeights,
  openSession,
  reshape,
  seededDropout,
  type Session,
  type SessionOptions,
  type Tensor,
  type Weights,
} from '@threadwise/autograd';
import { columnCount, type LabelSpace, UserError } from '@threadwise/contracts';
import { createRandom } from '@threadwise/random';
import { type Alphas, targetsOf } from '../losses.ts';
import { probabilities } from '../probabilities.ts';
import { type EpochSession, openEpoch } from './epoch.ts';
import { HIDDEN_SIZE, mtlLogits, mtlShapes, newMtlWeights } from './net.ts';

/** The last weights are kept: there is no early stopping. */
const EPOCHS = 50;

export interface MtlSettings extends Alphas {
  seed: number;
}

/** MTL is a space of labels or targets with α = 0, MTL-XLD the same with α > 0, and MTL-LP the powerset. */
export interface Mtl {
  fit: (
    space: LabelSpace,
    vectors: readonly Float32Array[],
    labels: readonly string[],
    settings: MtlSettings,
  ) => Promise<Weights>;
  /** Each vector's probability in each column of the space. */
  predict: (space: LabelSpace, weights: Weights, vectors: readonly Float32Array[]) => Promise<number[][]>;
  release: () => Promise<void>;
}

/** For any number of fits, one at a time. Nets of one shape share a session, whatever their data, α and seed. */
export function createMtl(options: SessionOptions): Mtl {
  const epochs = sessionCache<EpochSession>();
  const forwards = sessionCache<Session>();
  // One pool of masks serves every fit. A fit's seed picks its rows.
  const dropout = seededDropout(0, HIDDEN_SIZE);

  return {
    async fit(space, vectors, labels, { seed, ...alphas }) {
      const width = vectors[0]!.length;
      const initial = newMtlWeights(space, width, seed);
      // A fold's items may hold no label at all.
      if (columnCount(space) === 0) return initial;
      const targets = labels.map((label) => targetsOf(space, label, alphas));
      const tables = {
        vectors: stack(vectors),
        truth: stack(targets.map(({ truth }) => truth)),
        rivals: stack(targets.map(({ rivals }) => rivals)),
      };
      const session = await epochs.get(space, width, () => openEpoch(space, width, dropout, options));
      const zeros = Array.from(initial.values(), ({ data, shape }) => ({ data: data.map(() => 0), shape }));
      let state = [...initial.values(), ...zeros, ...zeros];
      for (let epoch = 0; epoch < EPOCHS; epoch++) {
        const random = createRandom(seed, 'epoch', epoch);
        const plan = {
          epoch,
          order: random.shuffle([...labels.keys()]),
          firstKey: random.below(KEY_LIMIT / 2),
        };
        state = await session.run(state, tables, plan);
      }
      if (state.some(({ data }) => !data.every(Number.isFinite))) {
        throw new UserError(
          'An MTL net overflowed, because its sentence vectors hold numbers that are huge or not finite. ' +
            'Scale the vectors so that their entries are near 1.',
        );
      }
      return new Map(Array.from(initial.keys(), (name, i) => [name, state[i]!]));
    },

    async predict(space, weights, vectors) {
      const columns = columnCount(space);
      if (vectors.length * columns === 0) return vectors.map(() => []);
      const width = vectors[0]!.length;
      const shapes = mtlShapes(space, width);
      const session = await forwards.get(space, width, () => {
        const inputs = Array.from(shapes.values(), (shape) => input('float32', shape));
        const entries = listInput('float32');
        const z = mtlLogits(lookUpWeights(shapes.keys(), inputs), reshape(entries, [-1, width]));
        return openSession([...inputs, entries], [reshape(z, [-1])], options);
      });
      const { data } = stack(vectors);
      const ordered = Array.from(shapes.keys(), (name) => weights.get(name)!);
      const [z] = await session.run([...ordered, { data, shape: [data.length] }]);
      return vectors.map((_, i) =>
        probabilities(space, [...z!.data.subarray(i * columns, (i + 1) * columns)]),
      );
    },

    async release() {
      await epochs.release();
      await forwards.release();
    },
  };
}

function sessionCache<Cached extends Pick<Session, 'release'>>() {
  const sessions = new Map<string, Cached>();
  return {
    async get(space: LabelSpace, width: number, open: () => Promise<Cached>): Promise<Cached> {
      const columns =
        space.kind === 'targets' ? space.classes.map(({ length }) => length) : columnCount(space);
      const key = JSON.stringify([space.kind, columns, width]);
      if (!sessions.has(key)) sessions.set(key, await open());
      return sessions.get(key)!;
    },
    async release(): Promise<void> {
      for (const session of sessions.values()) await session.release();
    },
  };
}

function stack(rows: readonly ArrayLike<number>[]): Tensor {
  const width = rows[0]!.length;
  const data = new Float32Array(rows.length * width);
  rows.forEach((row, i) => data.set(row, i * width));
  return { data, shape: [rows.length, width] };
}
