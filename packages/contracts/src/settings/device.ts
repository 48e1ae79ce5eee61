import * as z from 'zod';
import type { Device } from '../task.ts';

export const DEVICE_NAMES = 'auto, cpu, webgpu, cuda or cuda:<number>';

export const deviceSchema = z
  .string()
  .regex(/^(auto|cpu|webgpu|cuda(:\d+)?)$/, `expected ${DEVICE_NAMES}`)
  .meta({ examples: ['auto', 'cpu', 'webgpu', 'cuda', 'cuda:0'] }) as z.ZodType<Device | 'auto', string>;
