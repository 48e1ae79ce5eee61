import { importPredictions } from '@threadwise/ingest';
import { serve } from '../serve.ts';

await serve(importPredictions);
