import { predictRefit } from '@threadwise/train';
import { serve } from '../serve.ts';

await serve(predictRefit);
