import { crossValidate } from '@threadwise/train';
import { serve } from '../serve.ts';

await serve(crossValidate);
