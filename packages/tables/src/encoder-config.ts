import { readFile } from 'node:fs/promises';
import { type EncoderConfig, encoderConfigSchema, UserError } from '@threadwise/contracts';

/** `name` is what an error calls the encoder. */
export async function readEncoderConfig(path: string, name = path): Promise<EncoderConfig> {
  const text = await readFile(path, 'utf8');
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw new UserError(`The config.json of the encoder ${name} is not JSON: ${(error as Error).message}`);
  }
  const parsed = encoderConfigSchema.safeParse(json);
  if (parsed.success) return parsed.data;
  const { path: key, message } = parsed.error.issues[0]!;
  const input = key.reduce((value, part) => (value as Record<PropertyKey, unknown> | null)?.[part], json);
  throw new UserError(
    `The encoder ${name} is not supported: in its config.json, ${key.join('.')} is ` +
      `${input === undefined ? 'missing' : JSON.stringify(input)}${key[0] === 'model_type' ? '' : ` (${message})`}. ` +
      'Use a BERT, RoBERTa, XLM-R, CamemBERT, ELECTRA, DistilBERT, MPNet, DeBERTa-v2 or v3, or ModernBERT encoder, ' +
      'such as FacebookAI/roberta-base or sentence-transformers/all-MiniLM-L6-v2.',
  );
}
