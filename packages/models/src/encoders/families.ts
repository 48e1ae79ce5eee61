import type { EncoderConfig } from '@threadwise/contracts';
import { bert } from './bert.ts';
import type { EncoderFamily } from './encoder-family.ts';

const FAMILIES: Record<EncoderConfig['model_type'], EncoderFamily> = {
  bert,
  roberta: bert,
  'xlm-roberta': bert,
};

export function familyOf({ model_type }: EncoderConfig): EncoderFamily {
  return FAMILIES[model_type];
}
