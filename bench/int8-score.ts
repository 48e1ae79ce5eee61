/** What int8 costs a fine-tuned model:  tsx bench/int8-score.ts <exported folder> <its input's validation.arrow> */
import { join } from 'node:path';
import { ENCODER_MODEL, EXAMPLES, SCORE_NAMES } from '@threadwise/contracts';
import { decide, probabilities, taskScore } from '@threadwise/labels';
import { createScorer, readClassifierWeights } from '@threadwise/models';
import { readJson, readTokens, unpackSequences } from '@threadwise/tables';

const [folder, examplesFile] = process.argv.slice(2) as [string, string];
const model = await readJson(join(folder, 'model.json'), ENCODER_MODEL);
const weights = await readClassifierWeights(model, join(folder, 'model.safetensors'));
const examples = await readTokens(examplesFile, EXAMPLES);
const { space } = model;

async function predict(precision: 'fp32' | 'int8'): Promise<string[]> {
  const scorer = await createScorer(model, new Map(), { device: 'cpu', precision }, weights);
  const logits = await scorer.logits(new Map(), unpackSequences(examples)).finally(scorer.release);
  const labels = logits.map((row) => decide(space, probabilities(space, row)));
  const score = taskScore(space.labelling, examples.label, labels);
  console.log(`${precision}: ${SCORE_NAMES[space.labelling.task]} ${score.toFixed(1)}`);
  return labels;
}

const [exact, rough] = [await predict('fp32'), await predict('int8')];
console.log(`${exact.filter((label, i) => label !== rough[i]).length} of ${exact.length} labels differ.`);
