import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import {
  bySplit,
  compareText,
  type Control,
  DATA_SUMMARY,
  evaluationSchema,
  HISTORY,
  type Input,
  INPUT_STATISTICS,
  ITEMS,
  type JsonArtifact,
  type Message,
  MESSAGES,
  PREDICTIONS,
  type Provenance,
  readJson,
  reportSettingsSchema,
  RESULTS,
  SILENT,
  writeJson,
  writeParquet,
  SINGLE_LABEL,
} from '@threadwise/contracts';
import { evaluate, type SystemInputs } from '@threadwise/evaluate';
import { createRandom } from '@threadwise/random';
import { report } from '@threadwise/report';

/** An encoder that is never trained: each of its predictions is right with the chance `accuracy`. */
export interface SimulatedSystem {
  name: string;
  input: Input;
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
  labels?: string[];
  /** Put in every id and text, and in the words of a repair. */
  tag?: string;
  authors?: boolean;
  synthetic?: boolean;
  report?: object;
  provenance?: Provenance;
}

/** Runs the real evaluate and report tasks on made-up predictions. The report is in `folder`/report. */
export async function simulateReport(folder: string, simulation: Simulation) {
  const { systems, bestOf, provenance = { versions: [], digests: [], runs: [] } } = simulation;
  const [evaluated, out] = [join(folder, 'evaluate'), join(folder, 'report')];
  await Promise.all([mkdir(evaluated), mkdir(out)]);
  const blanks = { model: 'encoder', encoder: 'tiny', control: null, curve: null, trainShare: 1 } as const;
  const described = systems.map((system) => ({ ...blanks, maxTokens: 512, search: null, ...system }));
  await evaluate(
    { ...evaluationSchema.parse({ bestOf, bootstrapRounds: 200 }), systems: described, includeText: true },
    await writeInputs(folder, simulation),
    evaluated,
    SILENT,
  );
  const inputs = { results: join(evaluated, 'results.json'), examples: join(evaluated, 'examples.json') };
  await report(
    { report: reportSettingsSchema.parse(simulation.report ?? {}), provenance },
    inputs,
    out,
    SILENT,
  );
  return { out, inputs, results: await readJson(inputs.results, RESULTS) };
}

/** Each thread is one chain of 2 to 12 claims. */
function simulateMessages({ threads = 40, tag = '', authors = true }: Simulation): Message[] {
  const random = createRandom(1, 'threads');
  return Array.from({ length: threads }, (_, thread) => {
    const id = (depth: number) => `${tag}t${thread}-${depth}`;
    let [localId, users, turns] = [0, 1, 1];
    return Array.from({ length: 2 + random.below(11) }, (_, depth): Message => {
      const author = depth === 0 ? 0 : random.below(users + 1);
      [localId, users, turns] = [author, Math.max(users, author + 1), turns + Number(author !== localId)];
      return {
        id: id(depth),
        parent: depth === 0 ? null : id(depth - 1),
        thread: id(0),
        text: `${tag}Claim ${depth} about night buses in town ${thread}.`,
        depth,
        minutes: 397 * depth,
        ...(authors ? { localId, users, turns } : { localId: null, users: null, turns: null }),
      };
    });
  }).flat();
}

async function writeInputs(folder: string, simulation: Simulation) {
  const { runs = 3, threads = 40, labels = ['counter', 'support'], tag = '' } = simulation;
  const random = createRandom(1, 'labels');
  let files = 0;
  const newPath = () => join(folder, String(files++));
  const json = async <T>(artifact: JsonArtifact<T>, value: T) => {
    const path = newPath();
    await writeJson(path, artifact, value);
    return path;
  };

  const messages = simulateMessages(simulation);
  const replies = messages.filter(({ depth }) => depth > 0);
  const items = replies.map(({ id }) => ({ id, message: id, label: labels[random.below(labels.length)]! }));
  const paths = { messages: newPath(), items: newPath() };
  await writeParquet(paths.messages, MESSAGES, messages);
  await writeParquet(paths.items, ITEMS, items);

  const summary = await json(DATA_SUMMARY, {
    layout: 'table',
    labelling: SINGLE_LABEL,
    synthetic: simulation.synthetic ?? true,
    messages: 3 * messages.length,
    threads: 3 * threads,
    features: simulation.authors === false ? ['replies', 'times'] : ['replies', 'authors', 'times'],
    splitMethod: 'hashed',
    splits: bySplit(() => ({
      threads,
      items: items.length,
      labels: labels
        .toSorted(compareText)
        .map((label) => ({ label, items: items.filter((item) => item.label === label).length })),
      chainLengths: [...new Set(replies.map(({ depth }) => depth))].map((depth) => ({
        claims: depth + 1,
        items: replies.filter((reply) => reply.depth === depth).length,
      })),
    })),
    repairs: [{ kind: `${tag}orphans`, count: 2, rule: `${tag}A reply with no parent starts a thread.` }],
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
  const predictions = async (accuracy: number) => {
    const path = newPath();
    const other = (label: string) =>
      labels.filter((each) => each !== label)[random.below(labels.length - 1)]!;
    const rows = items.map(({ id, label }) => ({
      id,
      label: random.uniform() < accuracy ? label : other(label),
      probabilities: [],
    }));
    await writeParquet(path, PREDICTIONS, rows);
    return path;
  };

  const systems: SystemInputs[] = [];
  for (const { input, accuracy, trainShare = 1 } of simulation.systems) {
    const cut = input.startsWith('tc') ? 4 : 0;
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
    for (let seed = 1; seed <= runs; seed++) {
      system.runs.push({
        history: await history(seed, accuracy, 7.5e-6),
        predictions: await predictions(accuracy),
      });
    }
    systems.push(system);
  }
  return { ...paths, summary, systems };
}
