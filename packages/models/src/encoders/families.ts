import { type ConfigOf, type EncoderConfig, UserError } from '@threadwise/contracts';
import { bert } from './bert.ts';
import { deberta } from './deberta.ts';
import { distilbert } from './distilbert.ts';
import type { EncoderFamily } from './encoder-family.ts';
import { modernbert } from './modernbert.ts';
import { mpnet } from './mpnet.ts';

const FAMILIES: { [Type in Exclude<EncoderConfig['model_type'], 'elmo'>]: EncoderFamily<ConfigOf<Type>> } = {
  bert,
  roberta: bert,
  'xlm-roberta': bert,
  camembert: bert,
  electra: bert,
  distilbert,
  mpnet,
  'deberta-v2': deberta,
  modernbert,
};

export function familyOf({ model_type }: EncoderConfig): EncoderFamily {
  if (model_type === 'elmo')
    throw new UserError(
      'ELMo cannot be fine-tuned. Give it to systems of `model: mtl`, and the others another `encoder`.',
    );
  return FAMILIES[model_type];
}
