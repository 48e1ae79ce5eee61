import * as z from 'zod';
import type { JsonArtifact } from '../format.ts';

const schema = z.object({
  /** 32 bits of a digest of each training and validation text, sorted. */
  fingerprints: z.array(z.int()),
});

export const TRAINED_ON: JsonArtifact<z.infer<typeof schema>> = { kind: 'trained-on', version: 1, schema };
