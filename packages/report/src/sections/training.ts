import { type Results, SCORE_NAMES, type SystemResult } from '@threadwise/contracts';
import {
  ACCENT,
  type Chart,
  extent,
  labelledLegend,
  MUTED,
  nameFor,
  scaleDomain,
  THIRD,
} from '../charts/chart.ts';
import type { Section } from '../section.ts';
import { countColumn, defineTable, numberColumn, settingColumn, type Table, textColumn } from '../table.ts';
import { capitalised, setting } from '../wording.ts';

type Epoch = SystemResult['runs'][number]['epochs'][number];

/** What a chart of training curves draws: a line for each run and series. */
interface Measure {
  name: string;
  title: string;
  series: { label: string; colour: string; read: (epoch: Epoch) => number }[];
}

const SCORE: Omit<Measure, 'title'> = {
  name: 'training-score',
  series: [{ label: 'validation', colour: ACCENT, read: (epoch) => epoch.validationScore }],
};

const LOSS: Measure = {
  name: 'training-loss',
  title: 'Loss',
  series: [
    { label: 'training', colour: MUTED, read: (epoch) => epoch.trainLoss },
    { label: 'validation', colour: ACCENT, read: (epoch) => epoch.validationLoss },
  ],
};

export function trainingSection({ task, systems, subsets }: Results): Section | null {
  const scoreName = SCORE_NAMES[task];
  const trained = systems.filter(({ settings }) => Object.keys(settings).length > 0);
  if (trained.length === 0 || subsets.length > 0) return null;
  const curves = curveCharts(systems, { ...SCORE, title: `Validation ${scoreName}` });
  return {
    id: 'training',
    title: 'Training',
    blocks: [
      curves.length > 0 &&
        'Each line is a run, and its dot is the epoch whose weights were kept. Dots that gather at the last epoch ' +
          'suggest that longer training would help.',
      curves.length > 0 && { charts: curves },
      curves.length > 0 && { summary: 'Losses', folded: [{ charts: curveCharts(systems, LOSS) }] },
      { summary: 'Settings', folded: [{ table: settingsTable(trained) }] },
      trained.some(({ trials }) => trials.length > 0) && {
        summary: 'The search for settings',
        folded: [{ table: trialsTable(trained, scoreName) }],
      },
      { summary: 'Every run', folded: [{ table: runsTable(trained, scoreName) }] },
    ],
  };
}

function curveCharts(systems: SystemResult[], { name, title, series }: Measure): Chart[] {
  const points = systems.map(({ runs }) =>
    runs.flatMap(({ epochs, bestEpoch }, run) =>
      epochs.flatMap((epoch, i) =>
        series.map(({ read }, line) => ({
          run,
          line,
          epoch: i + 1,
          value: read(epoch),
          kept: i + 1 === bestEpoch,
        })),
      ),
    ),
  );
  const domain = scaleDomain(points.flat().map(({ value }) => value));
  const [, lastEpoch] = extent(points.flat().map(({ epoch }) => epoch));
  const color = labelledLegend(
    'line',
    series.map(({ colour }) => colour),
  );
  return systems
    .map((system, row): Chart => ({
      name: nameFor(name, row, system.name),
      title: system.name,
      width: THIRD,
      labels: { line: series.map(({ label }) => label) },
      spec: {
        height: 130,
        data: { values: points[row]! },
        encoding: {
          x: {
            field: 'epoch',
            type: 'quantitative',
            title: 'Epoch',
            scale: { domain: [0.75, lastEpoch + 0.25], nice: false, zero: false },
            axis: { tickMinStep: 1, format: 'd', grid: false },
          },
          y: { field: 'value', type: 'quantitative', title, scale: { domain, nice: true, zero: false } },
          color: series.length > 1 ? color : { ...color, legend: null },
          detail: { field: 'run' },
        },
        layer: [
          { mark: { type: 'line', strokeWidth: 1.3, opacity: 0.65 } },
          { transform: [{ filter: 'datum.kept' }], mark: { type: 'circle', size: 36, opacity: 0.9 } },
        ],
      },
    }))
    .filter((_, row) => points[row]!.length > 0);
}

function settingsTable(systems: SystemResult[]): Table {
  return defineTable([...new Set(systems.flatMap(({ settings }) => Object.keys(settings)))], {
    name: 'settings',
    caption: 'The settings that each system was trained with',
    columns: [
      textColumn('Setting', (key) => key),
      ...systems.map(({ name, settings }) => ({
        ...textColumn(name, (key: string) => (settings[key] === undefined ? null : setting(settings[key]))),
        fields: [{ heading: name, value: (key: string) => settings[key] ?? null }],
      })),
    ],
  });
}

/** The settings in which a system's trials differ. */
export function searchedKeys({ trials }: SystemResult): string[] {
  const differing = trials.flatMap(({ settings }) =>
    Object.keys({ ...trials[0]!.settings, ...settings }).filter(
      (key) => settings[key] !== trials[0]!.settings[key],
    ),
  );
  return [...new Set(differing)];
}

function trialsTable(systems: SystemResult[], scoreName: string): Table {
  const rows = systems.flatMap(({ name, trials }) => trials.map((trial) => ({ name, ...trial })));
  return defineTable(rows, {
    name: 'trials',
    caption: 'Trials of settings, scored on validation',
    columns: [
      textColumn('System', ({ name }) => name),
      ...[...new Set(systems.flatMap(searchedKeys))].map((key) => settingColumn(key, key)),
      countColumn('Epochs', ({ epochs }) => epochs || null),
      numberColumn(`Validation ${scoreName}`, ({ validationScore }) => validationScore),
      textColumn('Chosen', ({ chosen }) => (chosen ? 'yes' : '')),
    ],
  });
}

function runsTable(systems: SystemResult[], scoreName: string): Table {
  return defineTable(
    systems.flatMap(({ name, runs }) => runs.map((run) => ({ name, ...run }))),
    {
      name: 'runs',
      caption: `${capitalised(scoreName)} of every run`,
      columns: [
        textColumn('System', ({ name }) => name),
        numberColumn('Seed', ({ seed }) => seed, String),
        countColumn('Epoch kept', ({ bestEpoch }) => bestEpoch),
        numberColumn('Validation', ({ validationScore }) => validationScore),
        numberColumn('Test', ({ score }) => score),
        textColumn('Reported', ({ reported }) => (reported ? 'yes' : 'no')),
      ],
    },
  );
}
