import type { Forest } from '@threadwise/contracts';
import { createRenderer, type RenderSettings } from '@threadwise/featurise';
import { resolveEncoder } from '@threadwise/hub';
import { createRandom } from '@threadwise/random';
import { Tokenizer } from 'tokenizers';
import { describe, expect, it } from 'vitest';
import { forestOf } from '../support/forests.ts';
import reference from '../reference/token-ids.json' with { type: 'json' };

const chain = forestOf(
  (reference.chain as [number, number, string][]).map(([localId, minutes, text], i) => ({
    id: `c${i}`,
    parent: i === 0 ? undefined : `c${i - 1}`,
    label: i === reference.chain.length - 1 ? 'query' : undefined,
    localId,
    minutes,
    text,
  })),
);

const posts = (texts: string[]) => forestOf(texts.map((text, i) => ({ id: `p${i}`, text, label: 'any' })));

async function render(encoder: string, forest: Forest, settings: Omit<RenderSettings, 'control'>) {
  const files = await resolveEncoder(encoder, { base: import.meta.dirname, weights: false });
  const renderer = await createRenderer(files, { ...settings, control: null });
  return Array.from(await renderer(forest, 'test'), ({ text, tokens }) => ({ text, ids: [...tokens] }));
}

describe.each(reference.encoders)('$name', ({ name, texts, inputs }) => {
  it('gives the ids of Python on awkward text, and on text that spells control tokens', async () => {
    const all = [...texts.map(({ text }) => text), 'half \ud83d a pair', 'half \ufffd a pair'];
    const rendered = await render(name, posts(all), { input: 'single', maxTokens: 512 });
    const [lone, replaced] = rendered.splice(-2);
    expect(rendered.map(({ ids }, i) => ({ text: all[i], ids: ids.slice(1, -1) }))).toEqual(texts);
    expect(lone!.ids).toEqual(replaced!.ids);
  });

  // XLM-R's tokenizer takes seconds to load, and is loaded once a case.
  const cases = name.includes('xlm') ? inputs.filter(({ input }) => input === 'tc+u+t') : inputs;
  it.each(cases)('assembles $input in $maxTokens tokens as Python tokenises the string', async (expected) => {
    const { input, maxTokens, text, ids } = expected;
    expect(await render(name, chain, { input, maxTokens })).toEqual([{ text, ids }]);
  });
});

it.each(reference.encoders.filter(({ name }) => /\/(roberta|all-Mini)/.test(name)))(
  'reads word by word with $name as the library reads whole texts',
  async ({ name }) => {
    const random = createRandom('words');
    const parts = [
      ...Array.from("    \n\t\r\0\x1c\x85\xa0\xad\u0301\u0600\u1680\u2009\u3000aZ7.'éİΣж中👍"),
      "'s",
      "'ll",
      'the',
    ];
    const texts = Array.from({ length: 3000 }, () =>
      Array.from({ length: random.below(12) }, () => random.pick(parts)).join(''),
    );
    const { tokenizer } = await resolveEncoder(name, { base: import.meta.dirname, weights: false });
    const library = Tokenizer.fromFile(tokenizer);
    library.disablePadding();
    const rendered = await render(name, posts(texts), { input: 'single', maxTokens: 512 });
    expect(rendered.map(({ ids }) => ids)).toEqual(
      (await library.encodeBatch(texts)).map((one) => one.getIds()),
    );
  },
);

it('shows where a text is cut, also after or inside a character of several tokens', async () => {
  const rendered = await render('FacebookAI/roberta-base', posts(['👍👍👍', 'a👍👍👍']), {
    input: 'single',
    maxTokens: 6,
  });
  expect(rendered.map(({ text }) => text)).toEqual(['<s>👍👍</s>', '<s>a👍\ufffd</s>']);
});
