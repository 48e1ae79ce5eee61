import { pool } from '@threadwise/featurise';
import { serve } from '../serve.ts';

await serve(pool);
