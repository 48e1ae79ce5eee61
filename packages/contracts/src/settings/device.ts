import * as z from 'zod';
import type { Device } from '../task.ts';

export const DEVICE_NAMES = 'auto, cpu, cuda or cuda:<number>';

export const deviceSchema = z
  .string()
  .regex(/^(auto|cpu|cuda(:\d+)?)$/, `expected ${DEVICE_NAMES}`)
  .meta({ examples: ['auto', 'cpu', 'cuda', 'cuda:0'] }) as z.ZodType<Device | 'auto', string>;
