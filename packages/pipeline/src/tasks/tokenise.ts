import { tokenise } from '@threadwise/featurise';
import { serve } from '../serve.ts';

await serve(tokenise);
