import {
  DATA_SUMMARY,
  type DataSummary,
  type Feature,
  INPUT_NEEDS,
  readJson,
  UserError,
} from '@threadwise/contracts';
import { splitProblems } from '@threadwise/ingest';
import { type Check, type GraphNode, INGEST, output } from '../graph/graph.ts';
import { fileOf, type Outcomes } from './outcome.ts';

const COLUMNS: Record<Feature, string> = { replies: 'parent_id', authors: 'author', times: 'time' };

export function readSummary(outcomes: Outcomes): Promise<DataSummary> {
  return readJson(fileOf(outcomes, output(INGEST, 'summary.json')).path, DATA_SUMMARY);
}

export function lacking(summary: DataSummary, needs: readonly Feature[]): Feature[] {
  return needs.filter((feature) => !summary.features.includes(feature));
}

export function checkData({ required }: Check, summary: DataSummary): void {
  const problems = splitProblems(summary).flatMap(({ fatal, message }) => (fatal ? [message] : []));
  for (const { system, input, isBaseline } of required) {
    const absent = lacking(summary, INPUT_NEEDS[input]);
    if (absent.length === 0) continue;
    problems.push(
      `The input ${input}${system === input ? '' : ` of "${system}"`} needs ${absent.join(' and ')}, and the data has none. ` +
        `${isBaseline ? 'Change significance.baseline' : 'Remove it from the pipeline file'}.${columnHint(summary, absent)}`,
    );
  }
  if (problems.length > 0) throw new UserError(problems.join('\n'));
}

/** Made from the summary, not by ingest as it runs, so that a cached run shows them too. */
export function dataWarnings(nodes: GraphNode[], summary: DataSummary): string[] {
  const checked = nodes.some(({ type }) => type === 'check');
  const warnings = splitProblems(summary).flatMap(({ fatal, message }) =>
    fatal && checked ? [] : [message],
  );
  if (summary.repairs.length > 0) {
    const repairs = summary.repairs.map(({ kind, count }) => `${kind} (${count})`).join(', ');
    warnings.push(`The data was repaired: ${repairs}. \`threadwise inspect\` gives the rules.`);
  }
  const needs = new Set(nodes.flatMap((node) => (node.type === 'task' ? (node.needs ?? []) : [])));
  return [...warnings, ...featureWarnings(summary, [...needs])];
}

export function featureWarnings(summary: DataSummary, needs: readonly Feature[]): string[] {
  const absent = lacking(summary, needs);
  if (absent.length === 0) return [];
  return [
    `The data has no ${absent.join(' or ')}, so the inputs that need them are left out.${columnHint(summary, absent)}`,
  ];
}

/** A table may well have the column, under a name that was not recognised. */
function columnHint({ layout }: DataSummary, absent: Feature[]): string {
  if (layout !== 'table') return '';
  const keys = absent.map((feature) => `data.columns.${COLUMNS[feature]}`);
  return ` If the table has such a column, name it in ${keys.join(' or ')}.`;
}
