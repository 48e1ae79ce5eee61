import { basename } from 'node:path';
import { bySplit } from '@threadwise/contracts';
import type { GraphBuilder } from './graph-builder.ts';
import { CHECK, output } from './graph.ts';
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
  const [config, tokenizer, weights] = [output(id, 'config'), output(id, 'tokenizer'), output(id, 'weights')];
  return { id, name, tokenizer: { config, tokenizer }, pretrained: { config, weights } };
}

/** A file of the user's, which the pipeline file names in `key`. */
export function addFileSource(graph: GraphBuilder, id: string, path: string, key: string): string {
  return output(
    graph.add({ type: 'source', kind: 'file', id, stage: 'ingest', after: [], path, key }),
    'file',
  );
}

/** Every model is given the same sample, and the n-gram model's form of it needs no encoder. */
export function addCurveCheck(graph: GraphBuilder, share: number): string {
  const sample = graph.task('characters', '_curve', { trainShare: share }, holdoutFiles(graph), {
    after: [CHECK],
  });
  const examples = output(sample, 'train.arrow');
  return graph.add({
    type: 'check',
    kind: 'curve',
    id: graph.placed('check-curve', ''),
    stage: 'featurise',
    after: [sample],
    share,
    examples,
  });
}

/** Gives the ids of the tasks that read predictions made elsewhere. */
export function addImports(graph: GraphBuilder, files: string[], place: string): string[] {
  return files.map((path, i) => {
    const run = `${place}/run-${i + 1}`;
    const inputs = {
      file: addFileSource(graph, `file/${run}`, path, 'predictions'),
      items: holdoutFiles(graph).items.test,
      summary: output(graph.ingest, 'summary.json'),
    };
    return graph.task('import-predictions', run, {}, inputs);
  });
}
