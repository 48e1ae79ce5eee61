import { predictNgram } from '@threadwise/train';
import { serve } from '../serve.ts';

await serve(predictNgram);
