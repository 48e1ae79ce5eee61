import { type Agreement, type Item, SINGLE_LABEL } from '@threadwise/contracts';
import { alphaOf, annotatorScore } from '@threadwise/labels';
import { compareText, sum } from '@threadwise/lists';
import { type Corpus, type IngestSettings, mergedKeys } from '@threadwise/readers';

/** How well the annotators agree, after data.mergeLabels. */
export function agreementOf(
  corpus: Corpus,
  settings: IngestSettings,
  test: readonly Item[],
): Agreement | undefined {
  const { ballots, labelling = SINGLE_LABEL } = corpus;
  if (!ballots) return undefined;
  const keyed = mergedKeys(labelling, settings);
  // In an order that neither the rows' nor the annotators' bears on.
  const votesOf = (ids: string[]) =>
    ids.sort(compareText).map((id) => ballots.get(id)!.map(keyed).sort(compareText));
  const all = votesOf([...ballots.keys()]);
  const tested = votesOf(test.flatMap(({ id }) => (ballots.has(id) ? id : [])));
  return {
    messages: all.length,
    votes: sum(all, ({ length }) => length),
    alpha: alphaOf(labelling, all),
    annotatorScore: annotatorScore(labelling, all),
    test:
      tested.length > 0 ? { items: tested.length, annotatorScore: annotatorScore(labelling, tested) } : null,
  };
}
