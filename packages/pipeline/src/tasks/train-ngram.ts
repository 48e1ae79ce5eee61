import { trainNgram } from '@threadwise/train';
import { serve } from '../serve.ts';

await serve(trainNgram);
