import {
  describeAdvised,
  describeInput,
  type LabelSpace,
  type ModelFolder,
  MODELS,
  readsVectors,
  SCORE_NAMES,
} from '@threadwise/contracts';
import { unseenCount } from '@threadwise/labels';
import type { Adapter } from '@threadwise/models';
import { escapeMarkdown as plain } from '@threadwise/texts';
import { warningsOf } from './caveats.ts';
import { needsOf } from './choose-items.ts';
import { createPresenter, labelRule } from './prediction.ts';
import { memberFolder } from './saved-model.ts';

const PYTHON = `
From Python, given the texts that \`threadwise render threads.csv --encoder . --json\` shows, their closing tokens included:

\`\`\`python
import onnxruntime
from transformers import AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained(".")
batch = tokenizer(rendered, add_special_tokens=False, padding=True, return_tensors="np")
[probabilities] = onnxruntime.InferenceSession("model.onnx").run(None, dict(batch))
\`\`\`

\`columns\` in \`threadwise.json\` names the columns of \`probabilities\`. To get the label that \`predict\` gives, compare each with its entry in
\`thresholds\`. If that is null, divide each by the exponential of its entry in \`calibration.biases\`, and take the largest (for each target).
`;

/** README.md, with the front matter that the Hugging Face hub reads. */
export function modelCard(
  model: ModelFolder,
  space: LabelSpace,
  hasOnnx: boolean,
  adapter?: Adapter,
): string {
  const { scores, seeds } = model;
  const metric = SCORE_NAMES[space.labelling.task];
  const facts: [string, string | null][] = [
    ['Model', model.kind === 'combined' ? 'a weighted sum of log-odds' : MODELS[model.kind].what],
    ['Made of', model.members?.map((name, i) => `${name} (${memberFolder(i)}/)`).join(', ') ?? null],
    ['Encoder', model.encoder],
    [
      'Adapters',
      adapter
        ? `rank ${adapter.rank}, layers: ${adapter.layers}, ${adapter.precision}. The frozen encoder is in encoder/, and ${seeds.length > 1 ? 'seed-<n>/' : ''}adapter/ is for PEFT`
        : null,
    ],
    ['Reads', whatItReads(model)],
    ['Needs', needsOf(model).join(', ') || null],
    ['Classifies', model.data.targets === 'all' ? 'every message' : 'replies, and no initial claims'],
    ['Task', space.labelling.task],
    ['Labels', createPresenter(space).names.join(', ')],
    ['Subset', model.subset],
    ['Seed', seeds.length > 0 ? seeds.join(', ') : null],
    [`Validation ${metric}`, scores.validation.toFixed(1)],
    [`Test ${metric}`, testScore(scores)],
    ...(model.operatingPoints ?? []).map(({ label, measure, wanted, threshold }): [string, string | null] => [
      'Flag',
      threshold === null
        ? null
        : `${label}, from a probability of ${threshold.toPrecision(3)}, for ${wanted}% ${measure}`,
    ]),
    ['Temperature', model.calibration.temperature.toPrecision(3)],
  ];
  const synthetic = model.synthetic ? '\n**It was trained and scored on synthetic data.**\n' : '';
  const advised = model.advisedTestLabels ? [describeAdvised(model.advisedTestLabels)] : [];
  const warnings = [...warningsOf({ description: model, space }), ...advised].map(
    (warning) => `\n**${plain(warning)}**\n`,
  );
  return `---
library_name: threadwise
pipeline_tag: text-classification
---

# ${plain(`${model.pipeline}: ${model.system}`)}

A classifier of messages in threaded discussions, trained with threadwise.
${synthetic}${warnings.join('')}
| Property | Value |
| :-- | :-- |
${facts.flatMap(([name, value]) => (value === null ? [] : `| ${name} | ${plain(value)} |`)).join('\n')}

## Use

In this folder:

\`\`\`sh
threadwise predict . threads.csv${readsVectors(model) ? ' --vectors vectors.parquet' : ''} --out labels.csv
\`\`\`

\`\`\`ts
import { loadModel } from 'threadwise';

const model = await loadModel('.');
const { predictions } = await model.classify(messages);
\`\`\`
${hasOnnx ? PYTHON : ''}
## Limits

- The scores are those of this one model, from 0 to 100. The validation score took part in choosing it, and so is optimistic.
- ${labelRule(space)}
- The probabilities are calibrated on held-out items of the training data, with any class weights undone. They and the scores hold only for messages like those.
- Weights can give away training text. A model that has no encoder lists words, or parts of words, from it. The digests in trained-on.json can confirm a guess at a text.
- The licences of the training data and of any encoder may bind this model.
`;
}

function whatItReads({ kind, rendering }: ModelFolder): string | null {
  if (rendering) return `${describeInput(rendering.input)}, in up to ${rendering.maxTokens} tokens`;
  if (kind === 'combined') return null;
  return MODELS[kind].reads === 'structure' ? MODELS[kind].sees! : describeInput('single');
}

function testScore({ test, allItemsTest, testItems }: ModelFolder['scores']): string {
  if (allItemsTest === null) return test.toFixed(1);
  return (
    `${test.toFixed(1)} on the ${unseenCount(testItems!)} items that training has not seen; ` +
    `${allItemsTest.toFixed(1)} on all ${testItems!.items}`
  );
}
