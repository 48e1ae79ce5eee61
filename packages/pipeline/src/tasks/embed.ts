import { embed } from '@threadwise/train';
import { serve } from '../serve.ts';

await serve(embed);
