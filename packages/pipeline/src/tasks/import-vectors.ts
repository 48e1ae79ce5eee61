import { importVectors } from '@threadwise/ingest';
import { serve } from '../serve.ts';

await serve(importVectors);
