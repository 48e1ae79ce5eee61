import { bootstrapCurve } from '@threadwise/train';
import { serve } from '../serve.ts';

await serve(bootstrapCurve);
