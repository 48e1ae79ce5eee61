import { calibrateRun } from '@threadwise/train';
import { serve } from '../serve.ts';

await serve(calibrateRun);
