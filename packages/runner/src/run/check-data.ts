import {
  type DataSummary,
  type Feature,
  FEATURE_COLUMNS,
  hasStructure,
  lacking,
  SPLITS,
  STRUCTURE_NEEDS,
  UserError,
} from '@threadwise/contracts';
import { splitProblems } from '@threadwise/ingest';
import { shownNames } from '@threadwise/labels';
import { inTurn } from '@threadwise/lists';
import { CHECK, type Check, type Graph, type GraphNode, ingests, type Pipeline } from '@threadwise/pipeline';
import { someOf, suggest } from '@threadwise/texts';
import { type Outcomes, readSummary } from './outcome.ts';
import type { Run } from './run.ts';

export async function checkData(check: Check, { graph, pipeline }: Run, outcomes: Outcomes): Promise<void> {
  const problems = await ofEachSubset(graph, outcomes, (summary) => [
    ...problemsOfSplits(check, summary).flatMap(({ fatal, message }) => (fatal ? [message] : [])),
    ...inputProblems(check, summary),
    ...(pipeline.idleOn?.[summary.labelling.task] ?? []),
  ]);
  problems.push(
    ...unknownLabels(pipeline, await inTurn(ingests(graph), ({ subset }) => readSummary(outcomes, subset))),
  );
  if (problems.length > 0) throw new UserError(problems.join('\n'));
}

/** Made from the summary, not by ingest as it runs, so that a cached run shows them too. `nodes` are those run. */
export function dataWarnings(graph: Graph, nodes: GraphNode[], outcomes: Outcomes): Promise<string[]> {
  const check = checkOf(graph);
  return ofEachSubset(graph, outcomes, (summary) => {
    const warnings = problemsOfSplits(check, summary).flatMap(({ fatal, message }) =>
      fatal && nodes.includes(check) ? [] : [message],
    );
    if (summary.repairs.length > 0) {
      const repairs = summary.repairs.map(({ kind, count }) => `${kind} (${count})`).join(', ');
      warnings.push(`The data was repaired: ${repairs}. \`threadwise inspect\` gives the rules.`);
    }
    return [...warnings, ...featureWarnings(summary, nodes)];
  });
}

/** What a run would say of the splits. */
export function splitWarnings(graph: Graph, summary: DataSummary): string[] {
  return problemsOfSplits(checkOf(graph), summary).map(({ message }) => message);
}

/** What a run would say of the inputs that the data cannot give: that they are refused, or else left out. */
export function inputWarnings(graph: Graph, summary: DataSummary): string[] {
  const problems = inputProblems(checkOf(graph), summary);
  return problems.length > 0 ? problems : featureWarnings(summary, graph.nodes);
}

/** Cross-validated systems only pool that split with the training split. */
export function usesValidation(graph: Graph): boolean {
  return checkOf(graph).validated.length > 0;
}

function checkOf(graph: Graph): Check {
  return graph.nodes.find(({ id }) => id === CHECK) as Check;
}

async function ofEachSubset(graph: Graph, outcomes: Outcomes, say: (summary: DataSummary) => string[]) {
  const said: string[] = [];
  for (const { subset } of ingests(graph)) {
    for (const message of say(await readSummary(outcomes, subset)))
      said.push(subset === undefined ? message : `${subset}: ${message}`);
  }
  return said;
}

function problemsOfSplits({ validated }: Check, summary: DataSummary) {
  const problems = splitProblems(summary, validated.length > 0 ? SPLITS : ['train', 'test']);
  const { train, validation } = summary.splits;
  if (validated.length > 0 && validation.items === 0 && train.items > 0) {
    const message = `Without a validation split only cross-validated systems can be tuned, and not ${someOf(validated)}. Set protocol: cross-validation.`;
    problems.push({ fatal: true, message });
  }
  return problems;
}

function inputProblems({ required }: Check, summary: DataSummary): string[] {
  const { features } = summary;
  return required.flatMap(({ system, input, needs, isBaseline }) => {
    const lacksStructure = input === null && !hasStructure(features);
    const absent = lacking(features, lacksStructure ? STRUCTURE_NEEDS : needs);
    if (absent.length === 0) return [];
    const what =
      input === null
        ? `The system "${system}"`
        : `The input ${input}${system === input ? '' : ` of "${system}"`}`;
    return (
      `${what} needs ${lacksStructure ? 'replies with authors or times' : absent.join(' and ')}, and the data has none. ` +
      `${isBaseline ? 'Change significance.baseline' : 'Remove it from the pipeline file'}.${columnHint(summary, absent)}`
    );
  });
}

function unknownLabels({ operatingPoints = [] }: Pipeline, summaries: DataSummary[]): string[] {
  const namesIn = ({ labelling, splits }: DataSummary) =>
    splits.train.labels.flatMap(({ label }) => shownNames(labelling, label));
  const names = [...new Set(summaries.flatMap(namesIn))];
  return operatingPoints
    .map(({ label }) => String(label))
    .filter((label) => !names.includes(label))
    .map((label) =>
      `operatingPoints names "${label}", which no training item has. ${suggest(label, names)}`.trim(),
    );
}

function featureWarnings(summary: DataSummary, nodes: GraphNode[]): string[] {
  const needs = new Set(
    nodes.flatMap((node) => (node.type === 'task' && node.needs !== 'structure' ? (node.needs ?? []) : [])),
  );
  const absent = lacking(summary.features, [...needs]);
  if (absent.length === 0) return [];
  return [
    `The data has no ${absent.join(' or ')}, so the inputs that need them are left out.${columnHint(summary, absent)}`,
  ];
}

/** A table may well have the column, under a name that was not recognised. */
function columnHint({ layout }: DataSummary, absent: Feature[]): string {
  if (layout !== 'table') return '';
  const keys = absent.map((feature) => `data.columns.${FEATURE_COLUMNS[feature]}`);
  return ` If the table has such a column, name it in ${keys.join(' or ')}.`;
}
