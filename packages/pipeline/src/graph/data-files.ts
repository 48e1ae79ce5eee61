import { basename } from 'node:path';
import { bySplit } from '@threadwise/contracts';
import type { GraphBuilder } from './graph-builder.ts';
import { output } from './graph.ts';
import { slug } from './slug.ts';

/** The messages and items of every split of the builder's subset. */
export function forestFiles({ ingest }: GraphBuilder) {
  const table = (name: string) => bySplit((split) => output(ingest, `${name}.${split}.parquet`));
  return { messages: table('messages'), items: table('items') };
}

/** The same, with only the validation items that choices may rest on. */
export function holdoutFiles(graph: GraphBuilder) {
  const { messages, items } = forestFiles(graph);
  return { messages, items: { ...items, validation: output(graph.ingest, 'scored.validation.parquet') } };
}

/** It is fetched only after the `check` of the data. */
export function addEncoderSource(graph: GraphBuilder, encoder: string, check: string) {
  const name = slug(basename(encoder));
  const id = graph.add({
    type: 'source',
    kind: 'encoder',
    id: `encoder/${name}`,
    stage: 'featurise',
    after: [check],
    encoder,
  });
  return {
    name,
    config: output(id, 'config'),
    tokenizer: output(id, 'tokenizer'),
    weights: output(id, 'weights'),
  };
}

/** A file of the user's, which the pipeline file names in `key`. */
export function addFileSource(graph: GraphBuilder, id: string, path: string, key: string): string {
  return output(
    graph.add({ type: 'source', kind: 'file', id, stage: 'ingest', after: [], path, key }),
    'file',
  );
}
