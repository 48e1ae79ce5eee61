import { ACCENT, type Chart, HALF, INK, labelledAxis, labelledLegend, MUTED } from './chart.ts';

interface Dots extends Pick<Chart, 'name' | 'title'> {
  axis: string;
  systems: { name: string; mean: number; dots: { score: number; reported: boolean }[] }[];
}

/** A row for each system, with a dot for each score and a tick at the mean of the reported ones. */
export function dotChart({ name, title, axis, systems }: Dots): Chart {
  const dots = systems.flatMap(({ dots }, system) =>
    dots.map(({ score, reported }) => ({ system, score, kind: reported ? 0 : 1 })),
  );
  const someLeftOut = dots.some(({ kind }) => kind === 1);
  return {
    name,
    title,
    width: HALF,
    labels: { system: systems.map((system) => system.name), kind: ['reported', 'not reported'] },
    spec: {
      height: 28 * systems.length,
      encoding: {
        y: labelledAxis('system'),
        x: { field: 'score', type: 'quantitative', title: axis, scale: { zero: false } },
      },
      layer: [
        {
          data: { values: dots },
          mark: { type: 'circle', size: 45, opacity: 0.55, color: ACCENT },
          encoding: someLeftOut ? { color: labelledLegend('kind', [ACCENT, MUTED]) } : {},
        },
        {
          data: { values: systems.map(({ mean }, system) => ({ system, score: mean })) },
          mark: { type: 'tick', color: INK, thickness: 2, size: 16, opacity: 1 },
        },
      ],
    },
  };
}
