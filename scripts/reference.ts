import { defaultGrid, MODEL_NAMES, MODELS, pipelineJsonSchema, RECIPES } from '@threadwise/contracts';
import { RULES, TOOLS } from '@threadwise/readers';
import type { Argument, Command, Option } from 'commander';
import { stringify } from 'yaml';
import { threadwise } from '../packages/cli/src/commands.ts';

/** The part of JSON Schema that zod writes for the pipeline file. */
interface Schema {
  type?: string | string[];
  description?: string;
  default?: unknown;
  const?: unknown;
  enum?: unknown[];
  anyOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
}

/** Maps whose keys are listed at another place. */
const LISTED_ELSEWHERE = ['systems[].train', 'systems[].search', 'search.grid'];

/** The text of docs/reference.md. */
export function referenceText(): string {
  const keys = keyRows(pipelineJsonSchema());
  const models = MODEL_NAMES.map((name) => {
    const grid = Object.entries(defaultGrid(name)).map(([key, values]) => `${key}: ${code(values)}`);
    return [code(name), MODELS[name].what, code(MODELS[name].protocol), grid.join(', ')];
  });
  const tools = Object.entries(TOOLS).map(([name, { title, recognisedBy, settings }]) => [
    code(name),
    title,
    recognisedBy.map((names) => names.map(code).join(', ')).join('; or '),
    code(stringify(settings, { collectionStyle: 'flow', lineWidth: 0 }).trim()),
  ]);
  const repairs = Object.entries(RULES).map(([kind, rule]) => [code(kind), rule]);
  return `${[
    '# Reference',
    'Generated from the code by `npm run schema`.',
    '## Pipeline keys',
    "The keys of `pipelines/<name>.yaml`. Only `data.path` is required. `[]` marks a list's entries. The defaults of `train` are those of the recipe: `tuned`, then `paper` where it differs.",
    table(['key', 'type', 'default', 'description'], keys),
    '## Kinds of model',
    table(['`model`', 'what it is', 'default `protocol`', 'default `grid`'], models),
    '## Commands',
    ...threadwise.commands.map(commandSection),
    '## Tools',
    "A table is a tool's if it has all the columns, or JSON keys, of one list; `<name>` is any one key. The tool's settings then apply where yours say nothing, and a column that the file lacks is looked for as usual. A file may be several tools'.",
    table(['entry', 'tool', 'recognised by', 'keys of `data:`'], tools),
    '## Repairs',
    'What threadwise mends as it reads data. `inspect`, `summary.json` and the report count each kind.',
    table(['kind', 'rule'], repairs),
  ].join('\n\n')}\n`;
}

function keyRows(schema: Schema, parent = ''): string[][] {
  if (LISTED_ELSEWHERE.includes(parent)) return [];
  const own = Object.entries(schema.properties ?? {}).flatMap(([name, value]) => {
    const key = parent ? `${parent}.${name}` : name;
    const defaults: unknown[] =
      parent === 'train'
        ? Object.values(RECIPES).map((recipe) => recipe[name as keyof typeof recipe])
        : [value.default];
    const shown = [...new Set(defaults)].filter((one) => one !== undefined).map(code);
    return [[code(key), typeOf(value), shown.join(', '), value.description ?? ''], ...keyRows(value, key)];
  });
  const ofItems = schema.items ? keyRows(schema.items, `${parent}[]`) : [];
  return [...own, ...ofItems, ...(schema.anyOf ?? []).flatMap((one) => keyRows(one, parent))];
}

function typeOf(schema: Schema): string {
  if ('const' in schema) return code(schema.const);
  if (schema.enum) return schema.enum.map(code).join(', ');
  if (schema.anyOf) return schema.anyOf.map(typeOf).join(' or ');
  if (schema.items) return `list of ${typeOf(schema.items)}`;
  return schema.properties ? 'map' : [schema.type].flat().join(' or ');
}

function commandSection(command: Command): string {
  const help = command.createHelp();
  const ofArgument = (one: Argument) => [code(one.name()), help.argumentDescription(one)];
  const ofOption = (one: Option) => [code(one.flags), help.optionDescription(one)];
  return [
    `### ${command.name()}`,
    `${code(help.commandUsage(command))}: ${command.description().replaceAll('<', '\\<')}.`,
    table(
      ['argument or flag', 'description'],
      [...command.registeredArguments.map(ofArgument), ...command.options.map(ofOption)],
    ),
  ].join('\n\n');
}

function code(value: unknown): string {
  return `\`${typeof value === 'string' ? value : JSON.stringify(value)}\``;
}

/** Outside a code span, Markdown would take `<number>` for a tag. */
function table(header: string[], rows: string[][]): string {
  const escaped = (cell: string) =>
    cell.replace(/`[^`]*`|</g, (found) => (found === '<' ? '\\<' : found)).replaceAll('|', '\\|');
  return [header, header.map(() => '---'), ...rows]
    .map((cells) => `| ${cells.map(escaped).join(' | ')} |`)
    .join('\n');
}
