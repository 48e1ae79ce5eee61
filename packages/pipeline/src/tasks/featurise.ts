import { featurise } from '@threadwise/featurise';
import { serve } from '../serve.ts';

await serve(featurise);
