import { evaluate } from '@threadwise/evaluate';
import { serve } from '../serve.ts';

await serve(evaluate);
