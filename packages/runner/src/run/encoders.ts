import type { Graph } from '@threadwise/pipeline';
import { digestJson } from '@threadwise/store';
import type { Outcome, Outcomes } from './outcome.ts';

/** An encoder as the results know it. */
export interface Encoder {
  /** Never a path. Two encoders have the same name exactly when their files are the same. */
  name: string;
  /** On the hub. */
  commit?: string;
  maxTokens: number;
  files: Outcome['files'];
}

/** By the words that the pipeline file uses. Several ways to name the same files give one and the same object. */
export function identifyEncoders(graph: Graph, outcomes: Outcomes): Map<string, Encoder> {
  const byDigest = new Map<string, Encoder>();
  const encoders = new Map<string, Encoder>();
  for (const node of graph.nodes) {
    if (node.type !== 'source' || node.kind !== 'encoder') continue;
    const { files, encoder } = outcomes.get(node.id)!;
    const digest = digestJson(Object.values(files).map((file) => file.digest));
    if (!byDigest.has(digest)) {
      const { name } = encoder!;
      const taken = [...byDigest.values()].some((other) => other.name === name);
      byDigest.set(digest, { ...encoder!, name: taken ? `${name} (${digest.slice(0, 8)})` : name, files });
    }
    encoders.set(node.encoder, byDigest.get(digest)!);
  }
  return encoders;
}
