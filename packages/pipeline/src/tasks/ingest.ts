import { ingest } from '@threadwise/ingest';
import { serve } from '../serve.ts';

await serve(ingest);
