import { train } from '@threadwise/train';
import { serve } from '../serve.ts';

await serve(train);
