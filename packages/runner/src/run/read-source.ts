import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { maxPositions, UserError } from '@threadwise/contracts';
import { resolveEncoder } from '@threadwise/hub';
import { filesOf } from '@threadwise/lists';
import { absolutePath, type Pipeline, type Source } from '@threadwise/pipeline';
import { locateData } from '@threadwise/readers';
import { readEncoderConfig } from '@threadwise/tables';
import type { Outcome } from './outcome.ts';
import type { Observer } from './run.ts';
import { digestSourceFiles } from './source-digests.ts';

/** Finds a source's files, downloading an encoder if need be, and digests them. */
export async function readSource(pipeline: Pipeline, source: Source, observer: Observer): Promise<Outcome> {
  const digested = async (named: [name: string, path: string][]): Promise<Outcome> => {
    const files = await digestSourceFiles(
      pipeline.store,
      named.map(([, path]) => ({ path, source: source.kind })),
    );
    return { state: 'read', files: Object.fromEntries(named.map(([name], i) => [name, files[i]!])) };
  };

  switch (source.kind) {
    case 'data': {
      const data = await locateData(source.data);
      return { ...(await digested(filesOf(data.inputs).map((path) => [path, path]))), data };
    }
    case 'encoder': {
      let commit: string | undefined;
      const files = await resolveEncoder(source.encoder, {
        atCommit: (found) => (commit = found),
        base: pipeline.root,
        progress: (progress) => observer.progress(source.id, progress),
      });
      const encoder = {
        name: commit === undefined ? basename(absolutePath(pipeline.root, source.encoder)) : source.encoder,
        commit,
        maxTokens: maxPositions(await readEncoderConfig(files.config)),
      };
      return { ...(await digested(Object.entries({ ...files }))), encoder };
    }
    case 'file':
      if (statSync(source.path, { throwIfNoEntry: false })?.isFile())
        return digested([['file', source.path]]);
      throw new UserError(`There is no file ${source.path}. Correct \`${source.key}\` in the pipeline file.`);
  }
}
