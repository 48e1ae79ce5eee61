// Writes the JSON Schema by which editors complete and check pipeline files.
import { writeFileSync } from 'node:fs';
import { pipelineJsonSchema } from '@threadwise/contracts';

const path = new URL('../pipelines/pipeline.schema.json', import.meta.url);
writeFileSync(path, `${JSON.stringify(pipelineJsonSchema(), null, 2)}\n`);
