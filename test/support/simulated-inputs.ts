import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  bySplit,
  type Control,
  CURVE_DRAWS,
  DATA_SUMMARY,
  HELD_OUT,
  HISTORY,
  type Input,
  INPUT_STATISTICS,
  ITEMS,
  type JsonArtifact,
  type Labelling,
  type Message,
  MESSAGES,
  PREDICTIONS,
  type Provenance,
  RESAMPLES,
  SINGLE_LABEL,
  TEST_SIGHTINGS,
} from '@threadwise/contracts';
import type { Subset, SystemInputs, SystemSettings } from '@threadwise/evaluate';
import { indicators, labelSpace } from '@threadwise/labels';
import { compareText } from '@threadwise/lists';
import { createRandom } from '@threadwise/random';
import { writeJson, writeParquet } from '@threadwise/tables';

/** A system, by default an encoder, that is never trained: each of its predictions is right with the chance `accuracy`. */
export interface SimulatedSystem {
  name: string;
  input: Input | null;
  model?: SystemSettings['model'];
  folds?: number;
  /** Whether it has resampled scores and a bootstrapped curve. */
  resampled?: boolean;
  accuracy: number;
  control?: Control;
  maxTokens?: number;
  curve?: string;
  trainShare?: number;
}

export interface Simulation {
  systems: SimulatedSystem[];
  runs?: number;
  bestOf?: number;
  threads?: number;
  /** Whole labels, of the task that `labelling` gives. */
  labels?: string[];
  labelling?: Labelling;
  subsets?: Subset[];
  replies?: boolean;
  /** Put in every id and text, and in the words of a repair. */
  tag?: string;
  authors?: boolean;
  synthetic?: boolean;
  report?: object;
  provenance?: Provenance;
}

/** Each thread is one chain of 2 to 12 claims, or a lone text. */
function simulateMessages({ threads = 40, tag = '', authors = true, replies = true }: Simulation): Message[] {
  const random = createRandom(1, 'threads');
  return Array.from({ length: threads }, (_, thread) => {
    const id = (depth: number) => `${tag}t${thread}-${depth}`;
    let [localId, users, turns] = [0, 1, 1];
    return Array.from({ length: replies ? 2 + random.below(11) : 1 }, (_, depth): Message => {
      const author = depth === 0 ? 0 : random.below(users + 1);
      [localId, users, turns] = [author, Math.max(users, author + 1), turns + Number(author !== localId)];
      return {
        id: id(depth),
        parent: depth === 0 ? null : id(depth - 1),
        thread: id(0),
        text: `${tag}Claim ${depth} about night buses in town ${thread}.`,
        depth,
        minutes: 397 * depth,
        meta: null,
        ...(authors ? { localId, users, turns } : { localId: null, users: null, turns: null }),
      };
    });
  }).flat();
}

export async function writeInputs(folder: string, simulation: Simulation, seed: number) {
  const { runs = 3, threads = 40, labels = ['counter', 'support'], tag = '', replies = true } = simulation;
  const random = createRandom(seed, 'labels');
  let files = 0;
  const newPath = () => join(folder, `${seed}-${files++}`);
  const json = async <T>(artifact: JsonArtifact<T>, value: T) => {
    const path = newPath();
    await writeJson(path, artifact, value);
    return path;
  };

  const messages = simulateMessages(simulation);
  const targets = messages.filter(({ depth }) => depth > 0 || !replies);
  const items = targets.map(({ id }) => ({ id, message: id, label: labels[random.below(labels.length)]! }));
  const paths = { messages: newPath(), items: newPath(), sightings: newPath() };
  await writeParquet(paths.messages, MESSAGES, messages);
  await writeParquet(paths.items, ITEMS, items);
  const roots = [...new Set(targets.map(({ thread }) => thread))];
  await writeParquet(
    paths.sightings,
    TEST_SIGHTINGS,
    targets.map(({ id, thread }) => ({
      id,
      conversation: roots.indexOf(thread),
      seen: null,
      seenInDevelopment: null,
    })),
  );

  const summary = await json(DATA_SUMMARY, {
    layout: 'table',
    labelling: simulation.labelling ?? SINGLE_LABEL,
    synthetic: simulation.synthetic ?? true,
    messages: 3 * messages.length,
    threads: 3 * threads,
    features: !replies
      ? []
      : simulation.authors === false
        ? ['replies', 'times']
        : ['replies', 'authors', 'times'],
    splitMethod: 'hashed',
    splits: bySplit(() => ({
      threads,
      items: items.length,
      labels: labels
        .toSorted(compareText)
        .map((label) => ({ label, items: items.filter((item) => item.label === label).length })),
      chainLengths: [...new Set(targets.map(({ depth }) => depth))].map((depth) => ({
        claims: depth + 1,
        items: targets.filter((target) => target.depth === depth).length,
      })),
    })),
    repairs: [{ kind: `${tag}orphans`, count: 2, rule: `${tag}A reply with no parent stands alone.` }],
  });

  const history = (seed: number, accuracy: number, learningRate: number) => {
    const epochs = [0.8, 0.95, 1, 0.98].map((progress, i) => {
      const score = accuracy * progress + 0.01 * random.uniform();
      return {
        steps: 10,
        trainLoss: 0.7 / (i + 1),
        validationLoss: 1.3 - score,
        validationScore: 100 * score,
      };
    });
    const { validationScore } = epochs[2]!;
    return json(HISTORY, {
      seed,
      settings: { learningRate, dropout: 0.25 },
      epochs,
      bestEpoch: 3,
      validationScore,
    });
  };
  const other = (label: string) => labels.filter((each) => each !== label)[random.below(labels.length - 1)]!;
  const guesses = (accuracy: number) =>
    items.map(({ label }) => (random.uniform() < accuracy ? label : other(label)));
  const space = labelSpace(simulation.labelling ?? SINGLE_LABEL, 'powerset', labels);
  const predict = async (accuracy: number) => {
    const path = newPath();
    const rows = guesses(accuracy).map((label, i) => ({
      id: items[i]!.id,
      label,
      probabilities: indicators(space, label),
    }));
    await writeParquet(path, PREDICTIONS, rows);
    // The test items stand in for those of validation.
    const saved = { model: newPath(), heldOut: newPath() };
    await writeFile(saved.model, JSON.stringify({ space }));
    await writeParquet(
      saved.heldOut,
      HELD_OUT,
      rows.map(({ probabilities }, i) => ({ truth: items[i]!.label, probabilities })),
    );
    return { predictions: path, saved };
  };

  const systems: SystemInputs[] = [];
  for (const { input, accuracy, trainShare = 1, folds, resampled } of simulation.systems) {
    const cut = input?.startsWith('tc') ? 4 : 0;
    const system: SystemInputs = {
      statistics: await json(INPUT_STATISTICS, {
        splits: bySplit((split) => ({
          items: Math.ceil(items.length * (split === 'train' ? trainShare : 1)),
          tokens: 50 * items.length,
          truncated: cut,
          claimsDropped: 2 * cut,
          claimsBefore: 11 * cut,
          shortened: 0,
        })),
      }),
      trials: [await history(0, accuracy, 7.5e-6), await history(0, accuracy - 0.05, 5e-5)],
      runs: [],
    };
    for (let run = 1; run <= runs; run++) {
      const trained = await history(run, accuracy, 7.5e-6);
      const { predictions, saved } = await predict(accuracy);
      system.runs.push({ history: trained, predictions, ...(!folds && { saved }) });
    }
    if (resampled) {
      const resamples = Array.from({ length: 30 }, (_, round) => ({
        round,
        score: 100 * accuracy + 4 * random.uniform(),
      }));
      const draws = [0.2, 0.2, 0.6, 0.6, 1, 1].map((share) => ({
        trainShare: share,
        trainItems: Math.ceil(share * items.length),
        labels: guesses(accuracy * share ** 0.2),
      }));
      system.resamples = await json(RESAMPLES, { resamples });
      system.curveDraws = await json(CURVE_DRAWS, { ids: items.map(({ id }) => id), draws });
    }
    systems.push(system);
  }
  return { ...paths, summary, systems };
}
