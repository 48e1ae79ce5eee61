import { predict } from '@threadwise/train';
import { serve } from '../serve.ts';

await serve(predict);
