/** A pipeline file for data that could not be read. `init` may write it again, unless more than `data:` has been edited. */
import { digestJson } from '@threadwise/store';
import { parseDocument } from 'yaml';

const NOTE = /^# A draft \((\w+)\)/m;

export function asDraft(text: string): string {
  return text.replace(
    /^data:/m,
    `# A draft (${digestOf(text)}): once the data can be read, run init again to fit the other settings to it.\n$&`,
  );
}

export function isDraft(text: string): boolean {
  return NOTE.exec(text)?.[1] === digestOf(text);
}

function digestOf(text: string): string | null {
  const document = parseDocument(text);
  return document.errors.length > 0
    ? null
    : digestJson({ ...(document.toJS() as object), data: null }).slice(0, 8);
}
