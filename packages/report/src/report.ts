import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  describeAdvised,
  describeMoves,
  EXAMPLE_THREADS,
  type ExampleThreads,
  type Provenance,
  type ReportSettings,
  type Results,
  RESULTS,
  type SplitMove,
  type Task,
} from '@threadwise/contracts';
import { sum } from '@threadwise/lists';
import { readJson } from '@threadwise/tables';
import { answer } from './answer.ts';
import type { Chart } from './charts/chart.ts';
import { toSvg } from './charts/svg.ts';
import { toCsv } from './formats/csv.ts';
import { toLatex } from './formats/latex.ts';
import { toMarkdown } from './formats/markdown.ts';
import { renderPage } from './page/page.ts';
import { leaves, type Link } from './section.ts';
import { classesSection } from './sections/classes.ts';
import { confusionSection } from './sections/confusion.ts';
import { cooccurrenceSection } from './sections/cooccurrence.ts';
import { dataSection } from './sections/data.ts';
import { differencesSection } from './sections/differences.ts';
import { errorsSection } from './sections/errors.ts';
import { examplesSection } from './sections/examples.ts';
import { learningCurvesSection } from './sections/learning-curves.ts';
import { mixedDevicesWarning, provenanceSection } from './sections/provenance.ts';
import { publishedFor } from './sections/published.ts';
import { resamplesSection } from './sections/resamples.ts';
import { scoresSection } from './sections/scores.ts';
import { structureEffectsSection } from './sections/structure-effects.ts';
import { structureSection } from './sections/structure.ts';
import { subsetFolder, subsetsSection } from './sections/subsets.ts';
import { trainingSection } from './sections/training.ts';

export interface ReportTaskSettings {
  report: ReportSettings;
  provenance: Provenance;
  /** Absent unless items have changed split. */
  moves?: SplitMove[];
  /** Test labels that were changed to what a model predicted. Absent unless there are any. */
  advised?: { subset: string | null; items: number }[];
}

/** The two files of the evaluate task. */
export interface ReportInputs {
  results: string;
  examples: string;
}

const TABLE_FORMATS = { md: toMarkdown, csv: toCsv, tex: toLatex };

/** Writes the page of the results, and one more for each subset. */
export const report: Task<ReportTaskSettings, ReportInputs> = async (settings, inputs, out) => {
  const { report, provenance, moves = [], advised = [] } = settings;
  const results = await readJson(inputs.results, RESULTS);
  const examples = await readJson(inputs.examples, EXAMPLE_THREADS);
  const title = report.title ?? (results.data.hasReplies ? 'Does context help?' : 'Which system is best?');
  const published = (subset: string | null) => publishedFor(report.published, subset, results);
  const whole = {
    ...report,
    title,
    published: published(null),
    provenance,
    moves,
    advised: sum(advised, ({ items }) => items),
    subset: null,
  };
  await writePage(out, results, examples, whole);
  for (const [place, { name, ...subset }] of results.subsets.entries()) {
    await writePage(join(out, subsetFolder(place, name)), { ...results, ...subset, subsets: [] }, examples, {
      ...whole,
      title: `${title} (${name})`,
      published: published(name),
      subset: name,
      advised: advised[place]?.items ?? 0,
      moves: moves.filter(({ subset }) => subset === name),
      up: { href: '../../index.html', text: '← All subsets' },
    });
  }
};

interface PageSettings extends ReportSettings {
  title: string;
  provenance: Provenance;
  moves: SplitMove[];
  advised: number;
  subset: string | null;
  up?: Link;
}

/** Writes index.html, which stands alone, and its tables and charts again as files in tables/ and charts/. */
async function writePage(
  out: string,
  results: Results,
  examples: ExampleThreads,
  { title, published, messageText, provenance, moves, advised, subset, up }: PageSettings,
): Promise<void> {
  const { synthetic } = results.data;
  const sections = [
    scoresSection(results, published),
    subsetsSection(results),
    differencesSection(results),
    classesSection(results),
    resamplesSection(results),
    learningCurvesSection(results),
    structureEffectsSection(results),
    structureSection(results),
    examplesSection(examples, messageText),
    errorsSection(
      results,
      examples.errors.filter((error) => error.subset === subset),
      messageText && examples.includesText,
    ),
    cooccurrenceSection(results),
    confusionSection(results),
    trainingSection(results),
    dataSection(results),
    provenanceSection(provenance),
  ].filter((section) => section !== null);

  await mkdir(join(out, 'tables'), { recursive: true });
  await mkdir(join(out, 'charts'));
  const svgs = new Map<Chart, string>();
  for (const leaf of leaves(sections.flatMap(({ blocks }) => blocks))) {
    if ('table' in leaf) {
      for (const [extension, format] of Object.entries(TABLE_FORMATS))
        await writeFile(
          join(out, 'tables', `${leaf.table.name}.${extension}`),
          format(leaf.table, synthetic),
        );
    }
    for (const chart of 'charts' in leaf ? leaf.charts : []) {
      const svg = await toSvg(chart, synthetic);
      svgs.set(chart, svg);
      await writeFile(join(out, 'charts', `${chart.name}.svg`), svg);
    }
  }

  const opening = answer(results);
  const warning = mixedDevicesWarning(provenance);
  if (warning) opening.paragraphs.push(warning);
  const notice = [moves.length > 0 && describeMoves(moves), advised && describeAdvised(advised)]
    .filter(Boolean)
    .join(' ');
  const page = renderPage({ title, synthetic, notice, answer: opening, sections, svgs, up });
  await writeFile(join(out, 'index.html'), page);
}
