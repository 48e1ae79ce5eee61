import { INPUT_FORM, NAMED_INPUTS } from '@threadwise/contracts';
import { slipOf, suggest } from '@threadwise/texts';
import * as z from 'zod';
import type { KeyPath } from './pipeline-layers.ts';

type Issue = z.core.$ZodIssue;

/** Something wrong in a pipeline file, and the key where it is. */
export interface Problem {
  path: KeyPath;
  message: string;
}

/** Puts zod's issues in a user's words. A misspelt key comes alone, since the other issues often follow from it. */
export function schemaProblems(schema: z.ZodType, issues: Issue[]): Problem[] {
  const all = issues.flatMap(narrow);
  const unknownKeys = all.flatMap((issue) =>
    issue.code !== 'unrecognized_keys'
      ? []
      : issue.keys.map((key) => ({
          path: [...issue.path, key],
          message: `unknown key "${nameOf([...issue.path, key])}". ${keyHint(schema, issue.path, key)}`,
        })),
  );
  return unknownKeys.length > 0
    ? unknownKeys
    : all.map((issue) => ({ path: issue.path, message: say(issue) }));
}

function keyHint(schema: z.ZodType, path: KeyPath, key: string): string {
  const known = keysAt(schema, path);
  return known.includes('train') && keysAt(schema, [...path, 'train']).includes(key)
    ? `It belongs under \`train\`, as in train: { ${key}: ... }.`
    : suggest(key, known);
}

/** Where a value has the type of just one of a union's options, that option's issues are the ones meant. */
function narrow(issue: Issue): Issue[] {
  if (issue.code !== 'invalid_union') return [issue];
  const meant = issue.errors.filter((option) => !option.some(isOtherType));
  if (meant.length !== 1) return [issue];
  return meant[0]!.flatMap((inner) => narrow({ ...inner, path: [...issue.path, ...inner.path] }));
}

function isOtherType({ path, code }: Issue): boolean {
  return path.length === 0 && ['invalid_type', 'invalid_value', 'invalid_format'].includes(code);
}

function say(issue: Issue): string {
  const name = nameOf(issue.path);
  if (issue.input === undefined) return `${name === 'data' ? 'data.path' : name} is missing. Add it.`;
  const found = `${name} is ${typeof issue.input === 'number' ? issue.input : JSON.stringify(issue.input)}`;
  if (name === 'data' && typeof issue.input === 'string') {
    return `${found}. Write data: { path: ${JSON.stringify(issue.input)} }.`;
  }
  if (issue.code === 'invalid_value' && typeof issue.input === 'string') {
    return `${found}. ${suggest(issue.input, issue.values.map(String))}`;
  }
  // A longer one is composed, and the form says more of it than the nearest name would.
  const isName =
    issue.message.endsWith(INPUT_FORM) && typeof issue.input === 'string' && issue.input.length <= 7;
  const slip = isName && slipOf(issue.input, NAMED_INPUTS);
  return slip ? `${found}. Did you mean "${slip}"?` : `${found}: ${expectation(issue)}.`;
}

function expectation(issue: Issue): string {
  if (issue.code === 'invalid_value') return `expected ${issue.values.map(String).join(', ')}`;
  if (issue.code === 'invalid_type') return `expected ${TYPE_NAMES[issue.expected] ?? `a ${issue.expected}`}`;
  if (issue.code !== 'invalid_union') return issue.message.charAt(0).toLowerCase() + issue.message.slice(1);
  const options = issue.errors.flat().filter(({ code }) => code !== 'invalid_format');
  return [...new Set(options.map(expectation))].join(' or ').replaceAll(' or expected', ' or');
}

const TYPE_NAMES: Partial<Record<string, string>> = {
  array: 'a list, such as [a, b]',
  boolean: 'true or false',
  int: 'a whole number',
  object: 'keys and values, such as { key: value }',
  string: 'text',
};

export function nameOf(path: KeyPath): string {
  return path
    .map((step) => (typeof step === 'number' ? `[${step}]` : `.${String(step)}`))
    .join('')
    .slice(1);
}

function keysAt(schema: unknown, path: KeyPath): string[] {
  if (schema instanceof z.ZodUnion) return schema.options.flatMap((option) => keysAt(option, path));
  if (schema instanceof z.ZodPipe) return keysAt(schema.in, path);
  if (schema instanceof z.ZodArray) return keysAt(schema.element, path.slice(1));
  if (schema instanceof z.ZodObject) {
    return path.length === 0
      ? Object.keys(schema.shape)
      : keysAt(schema.shape[String(path[0])], path.slice(1));
  }
  const { def } = schema as z.ZodType;
  return 'innerType' in def ? keysAt(def.innerType, path) : [];
}
