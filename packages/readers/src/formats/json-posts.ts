import { UserError } from '@threadwise/contracts';
import * as z from 'zod';
import type { Corpus, IngestSettings, Post } from '../corpus.ts';
import { quote, quoteAll } from '../quote.ts';
import type { Repairs } from '../repairs.ts';
import { mergeRows } from '../repeated-ids.ts';
import { readLabels } from '../table/label-cells.ts';
import { MAX_TEXT_LENGTH, MAX_VALUE_LENGTH, readSplit } from '../values.ts';

/** In `jsonObjects`, a number is a string too. */
export const shortValue = z.string().max(MAX_VALUE_LENGTH);
export const longValue = z.string().max(MAX_TEXT_LENGTH);

/** What a user has added to a platform's object, as a table's cells would hold it. */
export interface Marks {
  label: string;
  split: string;
}

/** A post of a platform's JSON export. */
export interface JsonPost extends Omit<Post, 'split'> {
  place: string;
  marks: Marks;
}

/** Reads the marks of one object after another, and then joins their posts. */
export function postJoiner(source: string, settings: IngestSettings, repairs: Repairs) {
  const { labelKey = 'label', skipLabels, labelsApart } = settings;
  const keys = new Set<string>();

  function marksIn(fields: object, place: string): Marks {
    if (skipLabels) return { label: '', split: '' };
    const values = new Map<string, unknown>(Object.entries(fields));
    for (const key of values.keys()) keys.add(key);
    const cell = (key: string) => {
      const value = values.get(key) ?? '';
      if (typeof value === 'object' && !Array.isArray(value))
        throw new UserError(`${place}: ${quote(key)} is an object. Make it a text, a number or a list.`);
      return typeof value === 'string' ? value.trim() : JSON.stringify(value);
    };
    return { label: labelsApart ? '' : cell(labelKey), split: cell('split') };
  }

  function join(posts: JsonPost[]): Corpus {
    if (posts.length === 0) throw new UserError(`${source} holds no messages. Check the export.`);
    const whyUnlabelled =
      `${source}: no message has a label under ${quote(labelKey)}${keys.size > 0 ? `; the keys are ${quoteAll([...keys], 30)}` : ''}. ` +
      'Name the key of the labels in data.labelKey, or a table of ids and labels in data.labels.';
    if (settings.labelKey !== undefined && !skipLabels && !keys.has(labelKey))
      throw new UserError(whyUnlabelled);

    const cells = posts.map(({ place, marks }) => ({ place, value: marks.label }));
    const read = keys.has(labelKey) && !labelsApart ? readLabels(cells, settings, repairs) : undefined;
    const labelling = read?.labelling;
    const rows = posts.map((post, index) => ({
      ...post,
      label: read?.labels[index] ?? null,
      split: readSplit(post.marks.split, post.place),
    }));
    return {
      ...mergeRows(source, rows, repairs, labelling),
      labelling,
      columns: [
        ...(read ? [{ table: 'path', field: 'label', column: labelKey }] : []),
        ...(keys.has('split') ? [{ table: 'path', field: 'split', column: 'split' }] : []),
      ],
      parentsAreSure: true,
      whyUnlabelled,
    };
  }

  return { marksIn, join };
}
