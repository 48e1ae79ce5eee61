import { availableParallelism } from 'node:os';
import { settleDevice } from '@threadwise/autograd';
import {
  type Device,
  embedsTexts,
  type Forest,
  isUserError,
  runsFor,
  SILENT,
  UserError,
} from '@threadwise/contracts';
import { inTurn, meanRow } from '@threadwise/lists';
import {
  combinationFiles,
  combine,
  embedSequences,
  kindNamed,
  type ModelFiles,
  openRuntime,
  type Runtime,
} from '@threadwise/models';
import { createRowMaker } from './model-rows.ts';
import type { NewData } from './new-data.ts';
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

/** Some items, and what the user gave for them in place of their texts. */
export interface Queries {
  forest: Forest;
  vectors?: NewData['vectors'];
}

export interface Runs {
  /** [run][item][column], not calibrated. `progress` is told the share that is done. */
  probabilities: (queries: Queries, progress: (share: number) => void) => Promise<number[][][]>;
  release: () => Promise<void>;
}

/** Loads a model's runs by the code of its kind, which is the code that the pipeline scored. */
export async function openRuns(saved: SavedModel, options: RuntimeOptions): Promise<Runs> {
  const { description, runs, frozen } = saved;
  if (description.kind === 'combined') return openCombined(saved, options);
  const kind = kindNamed(description.kind);
  const rowsOf = await createRowMaker(saved);
  const models = await inTurn(runs, (run) => load(kind, { ...run, pretrained: frozen ?? undefined }));
  const runtime = openRuntime(description.rendering ? await contextOf(options) : SILENT);
  return {
    async probabilities({ forest, vectors }, progress) {
      const given = vectors ? forest.items.map(({ id }) => vectors.get(id)!) : await rowsOf(forest);
      const embeds = embedsTexts(description);
      const passes = models.length + Number(embeds);
      const inPass = (pass: number): Runtime => ({
        ...runtime,
        progress: ({ done, total }) => progress((pass + done / total) / passes),
      });
      const rows = embeds ? await embedSequences(frozen!, given as Int32Array[], inPass(0)) : given;
      const all = await inTurn(models, async (model, i) =>
        kind.predict(model, rows, inPass(passes - models.length + i)),
      );
      progress(1);
      return all;
    },
    release: runtime.release,
  };
}

async function openCombined(
  { description, runs, members }: SavedModel,
  options: RuntimeOptions,
): Promise<Runs> {
  const models = await inTurn(runs, (run) => load(combinationFiles, run));
  const opened = await inTurn(members, (member) => openRuns(member, options));
  // Beside an encoder, the other members take no time.
  const timed = members.filter((member) => member.description.rendering);
  return {
    async probabilities(queries, progress) {
      const all = await inTurn(opened, (member, m) =>
        member.probabilities(queries, (share) => {
          const place = timed.indexOf(members[m]!);
          if (place >= 0) progress((place + share) / timed.length);
        }),
      );
      progress(1);
      return models.map((model, run) => {
        const used = all.map((ofMember, m) =>
          runsFor(
            description.seeds[run] ?? null,
            ofMember,
            (_, place) => members[m]!.description.seeds[place] ?? null,
          ),
        );
        return queries.forest.items.map((_, item) =>
          combine(
            model,
            used.map((own) => meanRow(own.map((rows) => rows[item]!))),
          ),
        );
      });
    },
    async release() {
      await inTurn(opened, ({ release }) => release());
    },
  };
}

function load<M>(kind: { load: (files: ModelFiles) => Promise<M> }, run: ModelFiles): Promise<M> {
  return kind.load(run).catch((cause: unknown) => {
    throw isUserError(cause)
      ? cause
      : new UserError(`${run.weights} does not fit ${run.model}. Take both from one model.`, { cause });
  });
}

async function contextOf({ device = 'auto', threads, int8, log = SILENT.log }: RuntimeOptions) {
  if (int8 && device !== 'auto' && device !== 'cpu')
    throw new UserError('int8 runs on the CPU only. Leave out int8, or the device.');
  const context = { ...SILENT, log, threads: threads ?? availableParallelism() };
  return int8
    ? { ...context, precision: 'int8' as const }
    : { ...context, device: await settleDevice(device, log) };
}
