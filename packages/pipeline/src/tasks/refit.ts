import { refit } from '@threadwise/train';
import { serve } from '../serve.ts';

await serve(refit);
