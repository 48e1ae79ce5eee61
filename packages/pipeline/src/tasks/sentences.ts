import { sentences } from '@threadwise/featurise';
import { serve } from '../serve.ts';

await serve(sentences);
