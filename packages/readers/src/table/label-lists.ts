import { UserError } from '@threadwise/contracts';
import { isObject } from '../json.ts';
import { quote } from '../quote.ts';
import type { Cell } from '../values.ts';
import { parseList, parseNested } from './lists.ts';

/** It opens as a list or an object does. "[spam]" may be the name of a class. */
const STRUCTURED = /^[[{(]\s*(?:["'[{(]|array\()/;

export interface LabelList {
  /** A member that is a list or an object is written as JSON again. */
  members: string[];
  /** It cannot be the name of a class. */
  isSure: boolean;
  isNested: boolean;
}

/** The list in a label's cell, if any. An object stands for its one list, as in {"choices": [...]}. */
export function labelList({ place, value }: Cell): LabelList | undefined {
  const list = parseList(value);
  if (list?.flat)
    return { members: list.members, isSure: list.quoted || list.members.length > 1, isNested: false };
  if (!STRUCTURED.test(value)) return undefined;

  // pandas prints the lists that Parquet gave it as NumPy's arrays.
  const parsed = parseNested(
    value.replace(/array\((\[[^\]]*\])(?:,\s*dtype=\w+)?\)/g, '$1').replace(/\]\s+\[/g, '], ['),
  );
  const members = isObject(parsed) ? soleList(parsed) : parsed;
  const isNames = (names: unknown) => Array.isArray(names) && !names.some((name) => name instanceof Object);
  const isVote = (member: unknown) =>
    !(member instanceof Object) || isNames(isObject(member) ? soleList(member) : member);
  if (!Array.isArray(members) || !(isObject(parsed) ? isNames(members) : members.every(isVote)))
    throw new UserError(
      `${place}: the label ${quote(value)} is not understood. Make it a name or a list of names, or name the place of ` +
        'those inside it in data.columns.label (for a table of labels, data.labelColumns.label), as in label.value or label.*.name.',
    );
  return {
    members: members.map(nestedText),
    isSure: true,
    isNested: !isNames(members),
  };
}

export function soleList(object: Record<string, unknown>): unknown[] | undefined {
  const values = Object.values(object);
  return values.length === 1 && Array.isArray(values[0]) ? values[0] : undefined;
}

/** A value as text, and a list or an object as JSON of texts. */
export function nestedText(value: unknown): string {
  const asText = (_: string, member: unknown) =>
    member instanceof Object ? member : String((member as string | number | null) ?? '').trim();
  return value instanceof Object ? JSON.stringify(value, asText) : (asText('', value) as string);
}
