import * as z from 'zod';

/** A calibrated column is softmax or sigmoid of (logit / temperature + bias). */
export const calibrationSchema = z.object({
  temperature: z.number().positive(),
  biases: z.array(z.number()),
});

export type Calibration = z.infer<typeof calibrationSchema>;
