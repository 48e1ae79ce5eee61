import {
  div,
  listInput,
  listTensor,
  lookUpRows,
  openSession,
  reshape,
  type SessionOptions,
  type Tensor,
  type Value,
} from '@threadwise/autograd';
import type { ConfigOf } from '@threadwise/contracts';
import { codePoints } from '@threadwise/tables';
import { readWeights } from '../encoders/encoder-weights.ts';
import type { ForwardPass } from '../fine-tuning/forward-pass.ts';
import { microBatches } from '../fine-tuning/micro-batches.ts';
import { nistTokens } from '../linear/nist-tokens.ts';
import { elmoShapes, embedWords, readWords } from './network.ts';

/** The characters after the 256 bytes. */
const [SENTENCE_START, SENTENCE_END, WORD_START, WORD_END, PADDING] = [256, 257, 258, 259, 260];
const WORDS_A_CALL = 1024;

/** A word is its bytes, or the one character that starts or ends a sentence. */
export type Word = readonly number[];

export function wordsOf(tokens: readonly string[]): Word[] {
  return [[SENTENCE_START], ...tokens.map((token) => [...Buffer.from(token)]), [SENTENCE_END]];
}

/** `layers` gives [sentence][layer][word] the forward and then the backward output. Layer 0 is the words' embedding. */
export async function openElmo(config: ConfigOf<'elmo'>, path: string, options: SessionOptions) {
  const weights = await readWeights(path, elmoShapes(config));
  const [C, P] = [config.char_cnn.max_characters_per_token, config.lstm.projection_dim];
  // The words' characters; [B]; and in each direction, [L · B] the word that each sentence has at each step.
  const inputs = [listInput('int64'), listInput('int64'), listInput('int64'), listInput('int64')] as const;
  const [characters, sentences, ...orders] = inputs;
  const B = sentences.shape[0] as Value;
  const embedded = embedWords(
    config,
    weights,
    reshape(characters, [div(characters.shape[0] as Value, C), C]),
  );
  const outputs = ([0, 1] as const).flatMap((direction) => {
    const order = orders[direction];
    const words = reshape(lookUpRows(embedded, order), [div(order.shape[0] as Value, B), B, P]);
    return [words, ...readWords(config, weights, direction, words)];
  });
  const session = await openSession(inputs, outputs, options);

  async function layers(batch: readonly Word[][]): Promise<number[][][][]> {
    const distinct = [...new Map(batch.flat().map((word) => [word.join(), word])).values()];
    const places = new Map(distinct.map((word, place) => [word.join(), place]));
    const spelt = distinct.flatMap((word) => {
      const own = [WORD_START, ...word.slice(0, C - 2), WORD_END];
      return [...own, ...Array<number>(C - own.length).fill(PADDING)];
    });
    const longest = Math.max(...batch.map(({ length }) => length));
    // What a sentence reads after its end bears on nothing that is kept.
    const steps = (ordered: readonly Word[][]) =>
      Array.from({ length: longest }, (_, step) =>
        ordered.map((words) => places.get((words[step] ?? words[0]!).join())!),
      ).flat();
    const lists = [spelt, [...batch.keys()], steps(batch), steps(batch.map((words) => words.toReversed()))];
    const found = await session.run(lists.map((list) => listTensor('int64', list)));
    const count = found.length / 2;
    return batch.map((words, b) => {
      const at = ({ data }: Tensor, step: number) =>
        data.subarray((step * batch.length + b) * P).subarray(0, P);
      return found
        .slice(0, count)
        .map((forward, layer) =>
          words.map((_, i) => [...at(forward, i), ...at(found[count + layer]!, words.length - 1 - i)]),
        );
    });
  }
  return { layers, release: session.release };
}

/** A text's vector is the mean of all layers over its NIST tokens. Those are in lower case, as Ferreira and Vlachos's were. */
export async function openElmoSentences(
  config: ConfigOf<'elmo'>,
  path: string,
  options: SessionOptions,
): Promise<ForwardPass> {
  const { layers, release } = await openElmo(config, path, options);
  return {
    async rows(_, sequences, progress) {
      const items = sequences.map((bytes, index) => {
        const text = Buffer.from(bytes.subarray(1, -1)).toString();
        return {
          index,
          tokens: wordsOf(nistTokens(codePoints(text))),
        };
      });
      const vectors = sequences.map(() => new Float32Array(config.hidden_size));
      let done = 0;
      for (const group of microBatches(items, WORDS_A_CALL)) {
        (await layers(group.map(({ tokens }) => tokens))).forEach((all, i) => {
          const [vector, rows] = [vectors[group[i]!.index]!, all.flatMap((words) => words.slice(1, -1))];
          for (const row of rows) row.forEach((value, unit) => (vector[unit]! += value / rows.length));
        });
        await progress?.({ unit: 'item', done: (done += group.length), total: items.length });
      }
      return vectors;
    },
    release,
  };
}
