import { mask } from '@threadwise/texts';
import type { Corpus, Reader } from '../corpus.ts';
import { readText } from '../files.ts';
import { count, type Repairs } from '../repairs.ts';
import { ALONE, mergeRows, type Row } from '../repeated-ids.ts';
import { type ExportInputs, filesAt, headOf, locateExport, sourceOf } from './export-files.ts';
import { type Claim, KIALO_START, parentNumber, parseOutline } from './kialo-outline.ts';
import { contentId } from './made-ids.ts';

const TEXT_FILE = /\.txt(?:\.gz)?$/i;

/** Kialo's text export: a debate a file, as an outline of claims with no authors or times. */
export const kialo: Reader<ExportInputs> = {
  settings: [],
  recognises: async (data) => KIALO_START.test(await headOf(await filesAt(data, TEXT_FILE))),
  locate: (data) => locateExport(data, TEXT_FILE, "a debate's text export, or a folder of them"),

  async read({ files }, _, repairs): Promise<Corpus> {
    const debates: Row[][] = [];
    for (const file of files) debates.push(rowsOf(parseOutline(file, await readText(file)), repairs));
    const links = debates.flatMap((rows) => rows.map(({ id }): [string, string] => [rows[0]!.id, id]));
    return { ...mergeRows(sourceOf(files), debates.flat(), repairs), links };
  },
};

/** A claim's id is a digest of its debate's claims, and its number there. */
function rowsOf(claims: Map<string, Claim>, repairs: Repairs): Row[] {
  const debate = contentId(JSON.stringify([...claims].map(([number, { text }]) => [number, mask(text)])));
  return [...claims.values()].map((claim) => {
    const parent = parentNumber(claim.number);
    const text = followLink(claim, claims, repairs);
    return {
      ...ALONE,
      place: claim.place,
      id: `${debate}:${claim.number}`,
      parent: parent && `${debate}:${parent}`,
      text: text ?? '',
      label: text === undefined ? null : claim.stance,
    };
  });
}

/** A claim may stand for another claim, or for another debate. Undefined if that claim is not in the file. */
function followLink({ text }: Claim, claims: Map<string, Claim>, repairs: Repairs): string | undefined {
  const [, title] = /^-> See discussion #\d+: (.+)$/.exec(text) ?? [];
  if (title !== undefined) count(repairs, 'linked-debate');
  const [, number] = /^-> See (\d[\d.]*)\.$/.exec(text) ?? [];
  if (number === undefined) return title ?? text;
  const linked = claims.get(number)?.text;
  if (linked !== undefined && !linked.startsWith('-> See ')) return linked;
  count(repairs, 'absent-target');
  return undefined;
}
