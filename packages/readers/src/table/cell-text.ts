import { UserError } from '@threadwise/contracts';
import { USER } from '@threadwise/texts';
import { isObject } from '../json.ts';
import { checkLength, MAX_TEXT_LENGTH } from '../values.ts';
import type { ColumnRule } from './columns.ts';
import { nestedText } from './label-lists.ts';
import { parseNested } from './lists.ts';

/** The text of a field, from the value of each of its columns. */
export function fieldText(
  values: unknown[],
  field: string,
  { list, join, clean }: ColumnRule,
  place: string,
): string {
  const scalar = (value: unknown) => cellText(value, field, place);
  if (join !== undefined) {
    const texts = values
      .map(speltPieces)
      .map((value) =>
        checkLength(
          Array.isArray(value) ? joinPieces(value, scalar) : scalar(value),
          MAX_TEXT_LENGTH,
          field,
          place,
        ),
      );
    return (clean ? texts.map((text) => clean(text, place)) : texts).filter(Boolean).join(join);
  }
  const member = (value: unknown) =>
    list === 'nested' && isNested(value) ? nestedText(value) : scalar(value);
  if (values.length > 1) return JSON.stringify(values.map(member));
  const [value] = values;
  return list === true && Array.isArray(value) ? JSON.stringify(value.map(scalar)) : member(value);
}

export function isNested(value: unknown): boolean {
  return Array.isArray(value) || isObject(value);
}

/** pandas spells a text's pieces out in its cell. */
function speltPieces(value: unknown): unknown {
  const isSpelt =
    typeof value === 'string' && value.startsWith('[') && /\{'type': '\w+', 'text': /.test(value);
  return (isSpelt && parseNested(value)) || value;
}

/** Rich text is a list of texts, and of objects that have one or mention a user. Texts alone are sentences or words. */
function joinPieces(pieces: unknown[], scalar: (value: unknown) => string): string {
  if (!pieces.some(isObject)) return pieces.map(scalar).filter(Boolean).join(' ');
  const texts = pieces.map((piece) =>
    !isObject(piece) ? piece : 'user_id' in piece ? USER : (piece.text ?? piece),
  );
  return texts
    .map((text) => (typeof text === 'string' ? text : scalar(text)))
    .join('')
    .trim();
}

function cellText(value: unknown, field: string, place: string): string {
  if (typeof value === 'string') return value.trim();
  if (value === null || value === undefined || Number.isNaN(value)) return '';
  if (typeof value === 'boolean' || typeof value === 'bigint') return String(value);
  // The exponent marks a double that is too large to be exact, so that as an id it is refused.
  if (typeof value === 'number') return Math.abs(value) < 2 ** 53 ? String(value) : value.toExponential(16);
  if (value instanceof Date && !Number.isNaN(value.getTime())) return value.toISOString();
  throw new UserError(
    `${place}: the ${field} is a list or an object. Make it one text or number, or name the place inside it as the column, as in ${field}.0.value.`,
  );
}
