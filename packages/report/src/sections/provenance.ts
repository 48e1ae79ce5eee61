import type { Provenance } from '@threadwise/contracts';
import { compareText, groupBy } from '@threadwise/lists';
import type { Section } from '../section.ts';
import { defineTable, textColumn } from '../table.ts';
import { listed } from '../wording.ts';

export function mixedDevicesWarning({ runs }: Provenance): string | false {
  const devices = [...new Set(runs.map(({ device }) => device))].sort(compareText);
  // Two GPUs of one machine are one kind of device.
  const kinds = new Set(devices.map((device) => device.replace(/:\d+$/, '')));
  return (
    kinds.size > 1 &&
    `These runs were made on different devices (${listed(devices)}). Results from different devices agree ` +
      'only statistically, so a rerun on one of them will not give the same digits.'
  );
}

export function provenanceSection(provenance: Provenance): Section {
  const { runs, digests, versions } = provenance;
  const groups = [...groupBy(runs, ({ system, device }) => JSON.stringify([system, device])).values()];
  const seedTable = defineTable(groups, {
    name: 'seeds',
    caption: 'Seeds and devices',
    columns: [
      textColumn('System', ([first]) => first!.system),
      textColumn('Device', ([first]) => first!.device),
      textColumn('Seeds', (group) => [...new Set(group.map(({ seed }) => seed ?? 'none'))].join(', ')),
    ],
  });
  const digestTable = defineTable(digests, {
    name: 'digests',
    caption: 'Inputs',
    columns: [textColumn('File', ({ name }) => name), textColumn('SHA-256', ({ digest }) => digest)],
  });
  return {
    id: 'provenance',
    title: 'Provenance',
    blocks: [
      versions.length > 0 &&
        `Made with ${listed(versions.map(({ name, version }) => `${name} ${version}`))}.`,
      'Every table is also in the folder "tables" beside this page, as Markdown, CSV and LaTeX, and every chart in "charts", as SVG.',
      runs.length > 0 && { table: seedTable },
      digests.length > 0 && { table: digestTable },
    ],
  };
}
