import { availableParallelism } from 'node:os';
import { settleDevice } from '@threadwise/autograd';
import { type Device, isUserError, MODELS, SILENT, UserError } from '@threadwise/contracts';
import { inTurn, meanRow } from '@threadwise/lists';
import { embedSequences, kindNamed, openRuntime, type Row, type Runtime } from '@threadwise/models';
import type { SavedModel } from './saved-model.ts';

/** How an encoder is run. A model that has none ignores them. */
export interface RuntimeOptions {
  /** "auto", the default, takes a GPU if one works. */
  device?: Device | 'auto';
  /** All cores by default. */
  threads?: number;
  /** Multiplies matrices in 8-bit integers, on the CPU. It is faster, and changes the probabilities a little. */
  int8?: boolean;
  /** Hears which device "auto" chose and why, and of running out of memory. */
  log?: (line: string) => void;
}

/** Loads a model's runs by the code of its kind, which is the code that the pipeline scored. */
export async function openRuns({ description, runs, frozen }: SavedModel, options: RuntimeOptions) {
  const kind = kindNamed(description.kind);
  const models = await inTurn(runs, (run) =>
    kind.load({ ...run, pretrained: frozen ?? undefined }).catch((cause: unknown) => {
      throw isUserError(cause)
        ? cause
        : new UserError(`${run.weights} does not fit ${run.model}. Take both from one model.`, { cause });
    }),
  );
  const runtime = openRuntime(description.rendering ? await contextOf(options) : SILENT);
  return {
    /** Each row's mean probabilities over the runs, not calibrated. `progress` is told the share that is done. */
    async probabilities(given: Row[], progress: (share: number) => void): Promise<number[][]> {
      const embeds = frozen && MODELS[description.kind].reads === 'vectors';
      const passes = models.length + Number(embeds);
      const inPass = (pass: number): Runtime => ({
        ...runtime,
        progress: ({ done, total }) => progress((pass + done / total) / passes),
      });
      const rows = embeds ? await embedSequences(frozen, given as Int32Array[], inPass(0)) : given;
      const all = await inTurn(models, async (model, i) =>
        kind.predict(model, rows, inPass(passes - models.length + i)),
      );
      progress(1);
      return rows.map((_, row) => meanRow(all.map((ofRun) => ofRun[row]!)));
    },
    release: runtime.release,
  };
}

async function contextOf({ device = 'auto', threads, int8, log = SILENT.log }: RuntimeOptions) {
  if (int8 && device.startsWith('cuda'))
    throw new UserError('int8 runs on the CPU only. Leave out int8, or the device.');
  const context = { ...SILENT, log, threads: threads ?? availableParallelism() };
  return int8
    ? { ...context, precision: 'int8' as const }
    : { ...context, device: await settleDevice(device, log) };
}
