import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { sum } from '@threadwise/lists';
import {
  EXAMPLES,
  isUserError,
  LABELLING,
  SINGLE_LABEL,
  type TrainSettings,
  UserError,
} from '@threadwise/contracts';
import { type InputsOf, modelOf, output, type TaskNode } from '@threadwise/pipeline';
import { digestFile } from '@threadwise/store';
import { packSequences, readSequences, writeJson, writeTokens } from '@threadwise/tables';
import { makeTask } from '../machine/make-task.ts';
import { hasRunInProgress } from '../machine/shares.ts';
import { bind } from '../run/bind.ts';
import { fileOf, type KnownFile, type Outcomes } from '../run/outcome.ts';
import type { Run } from '../run/run.ts';

/** In a shorter measurement, the slow first step and the copying of the state count for too much. */
const ENOUGH_SECONDS = 3;
const FIRST_STEPS = 2;
const GROWTH = 8;
const SAMPLE = 'sample';

/**
 * Training tokens a second, from a few steps on a sample of the inputs of `node`, which fine-tunes. The labels
 * are made up, since they do not bear on speed, and only the rate is kept. Undefined beside a run in progress:
 * `ahead` has a store of its own, so its tasks would not wait for room.
 */
export async function measureRate(
  run: Run,
  ahead: Run,
  node: TaskNode,
  known: Outcomes,
): Promise<number | undefined> {
  if (await hasRunInProgress(run.pipeline.store)) {
    run.observer.warn('A run is in progress on this machine, so the training rate is not measured.');
    return undefined;
  }
  const { pretrained } = node.inputs as InputsOf<'trial'>;
  const { train } = node.settings as { train: TrainSettings };
  const sequences = await readSequences(fileOf(known, output(node.rendered!, 'train.arrow')).path);
  const probe: TaskNode = {
    ...node,
    kind: 'trial',
    id: 'a measurement of the training rate',
    after: [],
    chosen: undefined,
    settings: {
      model: modelOf(node),
      train: { ...train, sampling: 'full', maxEpochs: 1 },
      seed: 0,
      stopAfter: 1,
    },
    inputs: {
      pretrained,
      labelling: output(SAMPLE, 'labelling'),
      train: output(SAMPLE, 'train'),
      validation: output(SAMPLE, 'validation'),
    },
  };
  const folder = join(ahead.pipeline.store, SAMPLE);
  await mkdir(folder, { recursive: true });
  const labelling = join(folder, 'labelling.json');
  await writeJson(labelling, LABELLING, SINGLE_LABEL);

  for (let wanted = FIRST_STEPS * train.batchSize; ; wanted *= GROWTH) {
    const count = Math.min(wanted, sequences.length);
    const sample = Array.from(
      { length: count },
      (_, i) => sequences[Math.floor((i * sequences.length) / count)]!,
    );
    const files = {
      labelling: { path: labelling, digest: await digestFile(labelling) },
      train: await writeExamples(join(folder, 'train.arrow'), sample),
      validation: await writeExamples(join(folder, 'validation.arrow'), sample.slice(0, 1)),
    };
    const outcomes = new Map(known).set(SAMPLE, { state: 'read', files });
    const job = await bind(probe, outcomes, ahead);
    const { record } = await makeTask(ahead, probe, job!).catch((error: unknown) => {
      throw isUserError(error)
        ? new UserError(`${error.message}\nWith --no-measure, \`plan\` tries no training.`)
        : error;
    });
    const rate = Number(record.facts.tokensPerSecond);
    const tokens = sum(sample, ({ length }) => length);
    if (count === sequences.length || tokens / rate >= ENOUGH_SECONDS) return rate;
  }
}

async function writeExamples(path: string, sequences: Int32Array[]): Promise<KnownFile> {
  const label = sequences.map((_, i) => String(i % 2));
  await writeTokens(path, EXAMPLES, { ...packSequences(sequences), label });
  return { path, digest: await digestFile(path) };
}
