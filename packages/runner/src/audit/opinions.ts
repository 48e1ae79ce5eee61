import {
  HELD_OUT,
  HELD_OUT_ROWS,
  HISTORY,
  type LabelSpace,
  type Prediction,
  PREDICTIONS,
  RESULTS,
  UserError,
} from '@threadwise/contracts';
import {
  calibrate,
  calibrationOf,
  combinedSpace,
  decide,
  shownColumns,
  shownSpace,
} from '@threadwise/labels';
import { argmax, inTurn } from '@threadwise/lists';
import {
  EVALUATE,
  output,
  resolveSystems,
  type Trained,
  upToStage,
  withAncestors,
  withAudit,
} from '@threadwise/pipeline';
import { readIds, readJson, readParquet } from '@threadwise/tables';
import { suggest } from '@threadwise/texts';
import { execute } from '../run/execute.ts';
import { fileOf, type Outcomes, readSummary } from '../run/outcome.ts';
import type { Run } from '../run/run.ts';

/** What a model that was not trained on an item makes of it. */
export interface Opinion {
  id: string;
  predicted: string;
  /** Calibrated, by the shown columns of `space`. */
  probabilities: number[];
  space: LabelSpace;
}

export interface OpinionOptions {
  /** By default the best on validation. */
  system?: string;
  subset?: string;
  /** Those of the model that `predict` takes, on the items that it was validated and tested on. No fold is trained. */
  ofModel?: boolean;
}

/** Of today's data. It makes what the store lacks, and leaves artifacts/ as it is. */
export async function gatherOpinions(
  run: Run,
  options: OpinionOptions,
): Promise<{ opinions: Opinion[]; outcomes: Outcomes }> {
  const trained = await chooseSystem(run, options);
  const audit = options.ofModel ? undefined : withAudit(run.pipeline, run.graph, trained);
  const { graph } = audit ?? run;
  const calibrating = trained.runs.map(
    ({ task }) => graph.nodes.find(({ kind, after }) => kind === 'calibrate' && after.includes(task))!.id,
  );
  const nodes = withAncestors(graph, ({ id }) => id === audit?.folds || calibrating.includes(id));
  const outcomes = await execute({ ...run, graph }, nodes, { warn: false });
  if (outcomes.get(calibrating[0]!)!.state === 'skipped')
    throw new UserError(`The data lacks what ${trained.system} reads. Choose another with --system.`);
  const path = (task: string, file: string) => fileOf(outcomes, output(task, file)).path;

  const histories = await inTurn(trained.runs, ({ task }) => readJson(path(task, 'history.json'), HISTORY));
  const best = argmax(histories.map(({ validationScore }) => validationScore));
  const space = await combinedSpace([path(trained.runs[best]!.task, 'model.json')]);
  const stored = async (file: string, kind: string) =>
    (await readParquet<Prediction>(path(calibrating[best]!, file), { ...PREDICTIONS, kind })).map(
      opinionsIn(space),
    );
  const test = await stored('predictions.parquet', PREDICTIONS.kind);
  if (!audit) return { opinions: test.concat(await stored('held-out.parquet', HELD_OUT.kind)), outcomes };

  const [model, history, heldOut] = ['model.json', 'history.json', 'held-out.parquet'].map((file) =>
    path(audit.folds, file),
  ) as [string, string, string];
  const { labels } = (await readSummary(outcomes, trained.subset ?? undefined)).splits.train;
  const folded = await calibrationOf('combined', [{ model, history, heldOut }], labels);
  const ids = await readIds(fileOf(outcomes, audit.ids).path);
  const development = (await readParquet(heldOut, HELD_OUT_ROWS)).map(({ row, probabilities }) => ({
    id: ids[row]!,
    label: decide(folded.space, probabilities),
    probabilities: calibrate(folded.space, folded.calibration, probabilities),
  }));
  return { opinions: test.concat(development.map(opinionsIn(folded.space))), outcomes };
}

function opinionsIn(own: LabelSpace): (prediction: Prediction) => Opinion {
  const [space, { probabilitiesOf }] = [shownSpace(own), shownColumns(own)];
  return ({ id, label, probabilities }) => ({
    id,
    predicted: label,
    probabilities: probabilitiesOf(probabilities),
    space,
  });
}

async function chooseSystem(run: Run, { system, subset }: OpinionOptions): Promise<Trained> {
  const { pipeline, graph } = run;
  const ofSubset = graph.trained.filter((one) => one.subset === (subset ?? null));
  const subsets = pipeline.subsets?.map(({ name }) => name) ?? [];
  if (subset === undefined ? subsets.length > 0 : !subsets.includes(subset))
    throw new UserError(
      subsets.length > 0
        ? `${pipeline.name} has labels for each subset. Choose one with --subset: ${subsets.join(', ')}.`
        : `${pipeline.name} has no subsets. Leave out --subset.`,
    );
  const name = system ?? (await bestSystem(run, subset));
  const names = resolveSystems(pipeline).flatMap((one) => (one.model === 'external' ? [] : one.name));
  if (name === null) throw new UserError(`${pipeline.name} trains no model that could judge its labels.`);
  if (!names.includes(name))
    throw new UserError(`${pipeline.name} trains no system "${name}". ${suggest(name, names)}`);
  return ofSubset.find((one) => one.system === name)!;
}

async function bestSystem(run: Run, subset: string | undefined): Promise<string | null> {
  const outcomes = await execute(run, upToStage(run.graph, 'evaluate'), { warn: false });
  const results = await readJson(fileOf(outcomes, output(EVALUATE, 'results.json')).path, RESULTS);
  return (results.subsets.find(({ name }) => name === subset) ?? results).verdict.headline;
}
