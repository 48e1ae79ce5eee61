import { resample } from '@threadwise/train';
import { serve } from '../serve.ts';

await serve(resample);
