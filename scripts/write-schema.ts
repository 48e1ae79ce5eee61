// Writes what is generated from the schemas: the JSON Schema by which editors check pipeline files, and the reference.
import { writeFileSync } from 'node:fs';
import { pipelineJsonSchema } from '@threadwise/contracts';
import { referenceText } from './reference.ts';

const write = (path: string, text: string) => writeFileSync(new URL(`../${path}`, import.meta.url), text);

write('pipelines/pipeline.schema.json', `${JSON.stringify(pipelineJsonSchema(), null, 2)}\n`);
write('docs/reference.md', referenceText());
