import { visible } from '@threadwise/texts';
import stringWidth from 'fast-string-width';
import type { Config } from 'vega-lite';
import { type Chart, INK } from './chart.ts';

const SOFT = '#586273';
const labels = { labelFontSize: 12, labelColor: INK, labelLimit: 170 };

const THEME: Config = {
  font: 'Helvetica, Arial, sans-serif',
  // The page describes each chart once, and holds its numbers in a table.
  aria: false,
  view: { stroke: null },
  title: {
    anchor: 'start',
    fontSize: 13.5,
    color: INK,
    subtitleColor: '#7a5800',
    subtitleFontSize: 11,
    offset: 10,
  },
  axis: {
    ...labels,
    titleFontSize: 12,
    titleFontWeight: 'normal',
    titleColor: SOFT,
    titlePadding: 8,
    domain: false,
    tickColor: '#dde1e7',
    gridColor: '#e8ebef',
  },
  axisQuantitative: { tickCount: 5, format: ',~f', labelColor: SOFT },
  legend: { ...labels, orient: 'bottom', title: null, columns: 3, offset: 12, symbolOpacity: 1 },
};

interface TextMetrics {
  width: (item: { fontSize: number; limit?: number }, text: string | number | null) => number;
}

export async function toSvg(chart: Chart, synthetic: boolean): Promise<string> {
  // Loaded here, so that a command which only prints the summary does not wait for Vega.
  const [vega, { compile }] = await Promise.all([import('vega'), import('vega-lite')]);
  // Vega's own measure depends on whether `canvas` happens to be installed, and without it is far too wide.
  const { textMetrics } = vega as unknown as { textMetrics: TextMetrics };
  textMetrics.width = ({ fontSize, limit }, text) =>
    Math.min(0.56 * fontSize * stringWidth(String(text ?? '')), limit || Infinity);

  const { spec } = compile({
    ...chart.spec,
    title: {
      text: visible(chart.title),
      limit: chart.width,
      ...(synthetic && { subtitle: 'Synthetic data' }),
    },
    width: chart.width,
    autosize: { type: 'fit-x', contains: 'padding' },
    padding: { left: 1, right: 8, top: 4, bottom: 4 },
    params: Object.entries(chart.labels ?? {}).map(([name, texts]) => ({ name, value: texts.map(visible) })),
    config: THEME,
  });
  const logger = vega.logger(vega.Error, undefined, (_method, _level, parts) => {
    // Left to itself, Vega would log a failure and draw the rest.
    throw new Error(`The chart ${chart.name} could not be drawn: ${parts.join(' ')}`);
  });
  const view = new vega.View(vega.parse(spec), { renderer: 'none', logger });
  // A long label may have been cut in the middle of a surrogate pair.
  return (await view.toSVG()).replace(/\p{Cs}/gu, '');
}
