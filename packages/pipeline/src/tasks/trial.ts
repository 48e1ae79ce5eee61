import { trial } from '@threadwise/train';
import { serve } from '../serve.ts';

await serve(trial);
