import { readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { UserError } from '@threadwise/contracts';
import { type Document, isMap, isScalar, isSeq, LineCounter, type Node, parseDocument, visit } from 'yaml';

export type KeyPath = readonly PropertyKey[];

/** One YAML file of an `extends` chain. */
export interface Layer {
  /** Relative to the workspace, as messages name it. */
  file: string;
  value: Record<string, unknown>;
  document: Document;
  lines: LineCounter;
}

/** The file at `path`, then the one that it extends, and so on. */
export function readLayers(root: string, path: string): Layer[] {
  const layers = [readLayer(root, path)];
  const seen = new Set([realpathSync(path)]);
  for (let layer = layers[0]!; typeof layer.value.extends === 'string'; layer = layers.at(-1)!) {
    const name = layer.value.extends;
    const file = /\.ya?ml$/.test(name) ? name : `${name}.yaml`;
    const candidates = [dirname(layer.file), '.', 'node_modules/threadwise/pipelines'].map((folder) =>
      resolve(root, folder, file),
    );
    const parent = candidates.find((candidate) => statSync(candidate, { throwIfNoEntry: false })?.isFile());
    const place = placeOf([layer], ['extends']);
    if (!parent) throw new UserError(`${place}: there is no ${relative(root, candidates[0]!)} to extend.`);
    if (seen.has(realpathSync(parent))) {
      throw new UserError(`${place}: extending ${name} leads in a circle. Remove one \`extends\`.`);
    }
    seen.add(realpathSync(parent));
    layers.push(readLayer(root, parent));
  }
  return layers;
}

function readLayer(root: string, path: string): Layer {
  const file = relative(root, path);
  const lines = new LineCounter();
  const document = parseDocument(readFileSync(path, 'utf8'), {
    lineCounter: lines,
    prettyErrors: false,
    logLevel: 'error',
  });
  const [problem] = document.errors;
  if (problem) {
    throw new UserError(`${file}:${lines.linePos(problem.pos[0]).line}: not valid YAML: ${problem.message}.`);
  }
  visit(document, {
    Alias(_key, alias, ancestors) {
      if (!ancestors.includes(alias.resolve(document)!)) return;
      throw new UserError(
        `${file}:${lines.linePos(alias.range![0]).line}: *${alias.source} stands inside the value that it names. Write the value out.`,
      );
    },
  });
  let value: unknown;
  try {
    value = document.toJS() ?? {};
  } catch (error) {
    throw new UserError(`${file}: not valid YAML: ${(error as Error).message}.`);
  }
  if (!isRecord(value)) {
    throw new UserError(`${file}:1: expected keys and values, such as \`data: { path: data/forum.csv }\`.`);
  }
  return { file, value, document, lines };
}

/** Maps merge key by key; anything else replaces. `null` unsets a key, except in `train`, where it is a value. */
export function mergeLayers(layers: Layer[]): Record<string, unknown> {
  return layers.reduceRight((base, layer) => merge(base, layer.value, false), {});
}

function merge(base: unknown, changes: Record<string, unknown>, keepNull: boolean): Record<string, unknown> {
  const merged = new Map(isRecord(base) ? Object.entries(base) : []);
  for (const [key, value] of Object.entries(changes)) {
    if (value === null && !keepNull) merged.delete(key);
    else merged.set(key, isRecord(value) ? merge(merged.get(key), value, key === 'train') : value);
  }
  return Object.fromEntries(merged);
}

/** "file:line" of the key at `path`, in the nearest layer that holds most of that path. */
export function placeOf(layers: Layer[], path: KeyPath): string {
  const places = layers.map(({ file, document, lines }) => {
    let [node, offset, depth]: [unknown, number, number] = [document.contents, 0, 0];
    for (const step of path) {
      const pair = isMap(node) && node.items.find(({ key }) => isScalar(key) && String(key.value) === step);
      const found = pair ? pair.key : isSeq(node) && node.items[Number(step)];
      if (!found) break;
      [node, offset, depth] = [pair ? pair.value : found, (found as Node).range?.[0] ?? offset, depth + 1];
    }
    return { depth, place: `${file}:${lines.linePos(offset).line}` };
  });
  return places.reduce((best, other) => (other.depth > best.depth ? other : best)).place;
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
