import { report } from '@threadwise/report';
import { serve } from '../serve.ts';

await serve(report);
