/**
 * Self-attention within each of B sequences whose T tokens lie packed as [T, H].
 *
 *   L tokens in the longest   A heads   D = H / A
 *
 * Only here are tokens padded, as [L, B, A, D]: the runtime's batched product reads that as [B, A, L, D] in
 * place, so whole rows are copied and nothing is transposed.
 */
import { min, range, reduce, sub } from './arithmetic.ts';
import { add, batchedProduct, derived, lookUpRows, mul, placeRows, reshape, softmax } from './ops.ts';
import { product, shapeValue } from './shapes.ts';
import type { AttentionTrace, Grid, Value } from './value.ts';

export function attentionGrid(
  batch: Record<'first' | 'sequence' | 'position' | 'positions' | 'padding', Value>,
  heads: number,
): Grid {
  const [B, T, L] = [batch.first.shape[0]!, batch.position.shape[0]!, batch.positions.shape[0]!];
  const tokens = min(add(reshape(batch.positions, [L, 1]), batch.first), sub(shapeValue([T]), 1));
  const rows = add(reshape(mul(batch.sequence, heads), [T, 1]), range(heads)); // [T, A]
  return {
    sizes: [L, B, heads],
    tokens: reshape(tokens, [product(L, B)]),
    cells: add(mul(batch.position, shapeValue([B])), batch.sequence),
    pieces: reshape(add(mul(rows, shapeValue([L])), reshape(batch.position, [T, 1])), [product(T, heads)]),
    padding: reshape(batch.padding, [B, 1, 1, L]),
  };
}

/**
 * softmax(scale · q · kᵀ + bias) · v for each head, as [T, H]. `drop` is dropout on the weights, of shape
 * [B, A, L, L], to which the bias broadcasts. The scale is 1 / √D unless it is given.
 */
export function attention(
  q: Value,
  k: Value,
  v: Value,
  grid: Grid,
  drop: (x: Value) => Value,
  options: { bias?: Value; scale?: number } = {},
): Value {
  const { headSize, byHead, pack } = geometry(grid, q);
  const { bias, scale = headSize ** -0.5 } = options;
  const padded = [q, k, v].map((x) => byHead(lookUpRows(x, grid.tokens))) as AttentionTrace['padded'];
  const scores = batchedProduct(padded[0], padded[1], {
    rowsFirstA: true,
    rowsFirstB: true,
    transposeB: true,
    scale,
  });
  const weights = softmax(add(bias ? add(scores, bias) : scores, grid.padding));
  const kept = drop(weights);
  const y = pack(batchedProduct(kept, padded[2], { rowsFirstB: true }));
  return derived(y, {
    name: 'attention',
    inputs: [q, k, v, ...(bias ? [bias] : [])],
    grid,
    scale,
    padded,
    weights,
    kept,
  });
}

/**
 * With P the weights, P′ those kept, and G = dy · vᵀ, the scores' gradient is P′ ∘ G − P · Σ(P′ ∘ G), the sum
 * being over a row. That sum equals Σ(dy ∘ y) over the head's D units, which spares two passes over [L, L].
 */
export function attentionGradients(
  dy: Value,
  { grid, scale, padded, weights, kept }: AttentionTrace,
  y: Value,
) {
  const [q, k, v] = padded;
  const [L, B, A] = grid.sizes;
  const { headSize, byHead, pack } = geometry(grid, y);
  // Zeros in the padding keep its queries out of the gradients of the keys and values.
  const dOutput = byHead(placeRows(dy, grid.cells, product(L, B)));
  const sums = reduce('Sum', reshape(mul(dy, y), [grid.pieces.shape[0]!, headSize]));
  const totals = reshape(placeRows(sums, grid.pieces, product(B, A, L)), [B, A, L, 1]);
  const dKept = batchedProduct(dOutput, v, { rowsFirstA: true, rowsFirstB: true, transposeB: true });
  const dScores = sub(mul(kept, dKept), mul(weights, totals));
  const ofOperands = [
    batchedProduct(dScores, k, { rowsFirstB: true, scale }),
    batchedProduct(dScores, q, { transposeA: true, rowsFirstB: true, scale }),
    batchedProduct(kept, dOutput, { transposeA: true, rowsFirstB: true }),
  ].map(pack);
  return { ofOperands, ofScores: dScores };
}

function geometry({ sizes: [L, B, A], pieces }: Grid, like: Value) {
  const headSize = (like.shape[1] as number) / A;
  return {
    headSize,
    /** [L · B, H] -> [L, B, A, D] */
    byHead: (x: Value) => reshape(x, [L, B, A, headSize]),
    /** [B, A, L, D] -> [T, H] */
    pack: (x: Value) => reshape(lookUpRows(reshape(x, [product(B, A, L), headSize]), pieces), like.shape),
  };
}
