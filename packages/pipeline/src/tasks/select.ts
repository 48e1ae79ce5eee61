import { select } from '@threadwise/train';
import { serve } from '../serve.ts';

await serve(select);
