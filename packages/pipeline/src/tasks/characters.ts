import { characters } from '@threadwise/featurise';
import { serve } from '../serve.ts';

await serve(characters);
