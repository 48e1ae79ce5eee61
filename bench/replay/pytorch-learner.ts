import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Weights } from '@threadwise/autograd';
import { WORD_TABLE, writeSafetensors } from '@threadwise/models';
import { taskEnvironment } from '@threadwise/pipeline';
import type { Example } from '@threadwise/train';
import type { FinishedRun } from './finished-run.ts';

export interface PytorchLearner {
  /** Takes a step on each batch, and gives their losses. */
  learn: (batches: Example[][]) => Promise<number[]>;
  logits: (examples: Example[]) => Promise<number[][]>;
  /** Sets a copy of the weights aside, for `restore`. */
  keep: () => Promise<void>;
  restore: () => Promise<void>;
  release: () => void;
}

/** Starts pytorch_learner.py at the run's first weights. Each call is a line of JSON, and so is its answer. */
export async function startPytorch(
  run: FinishedRun,
  python: string,
  microBatch = 8,
): Promise<PytorchLearner> {
  const child = spawn(python, [join(import.meta.dirname, 'pytorch_learner.py')], {
    env: taskEnvironment(),
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  await once(child, 'spawn');
  const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
  async function call<Answer>(...request: unknown[]): Promise<Answer> {
    child.stdin.write(`${JSON.stringify(request)}\n`);
    const answer = await answers.next();
    if (answer.done) throw new Error(`${python} ended without an answer.`);
    return JSON.parse(answer.value) as Answer;
  }

  const scratch = mkdtempSync(join(tmpdir(), 'threadwise-'));
  try {
    const drawn = join(scratch, 'drawn.safetensors');
    await writeSafetensors(drawn, drawnWeights(run));
    await call({
      ...run.settings,
      microBatch,
      drawn,
      seed: run.seed,
      folder: dirname(run.encoder.config),
      classWeights: run.classes.map(run.weightOf),
    });
  } finally {
    rmSync(scratch, { recursive: true });
  }

  const plain = (examples: Example[]) =>
    examples.map(({ tokens, label }) => ({ tokens: [...tokens], target: run.classes.indexOf(label) }));
  return {
    learn: (batches) => call('learn', batches.map(plain)),
    logits: (examples) => call('logits', plain(examples)),
    keep: () => call('keep'),
    restore: () => call('restore'),
    release: () => void child.stdin.end(),
  };
}

/** The weights that come from the seed. PyTorch reads the pretrained ones for itself. */
function drawnWeights({ model, start }: FinishedRun): Weights {
  const { vocab_size: words, hidden_size: width } = model.encoder;
  const data = start.get(WORD_TABLE)!.data.slice(words * width);
  const head = [...start].filter(([name]) => name.startsWith('head.'));
  return new Map(head).set('markers', { data, shape: [data.length / width, width] });
}
