import { cast } from './arithmetic.ts';
import { reshape } from './ops.ts';
import { shapeValue } from './shapes.ts';
import { type Dim, integers, loopsOf, resultsOf, type Type, type Value } from './value.ts';

/**
 * Runs `body` `count` times inside the graph, handing each iteration what the last returned. `iteration` has
 * the shape [1]. Whatever `body` computes from outer values alone is computed once, outside the loop.
 */
export function loop(
  count: Dim,
  initial: readonly Value[],
  body: (iteration: Value, carried: Value[]) => Value[],
): Value[] {
  const id = Symbol('loop');
  const parameter = ({ dtype, shape }: Type): Value => ({
    dtype,
    shape,
    source: { kind: 'input' },
    loops: [id],
  });
  const iteration = parameter({ dtype: 'int64', shape: [] });
  const goOn = parameter({ dtype: 'bool', shape: [] });
  const carried = initial.map(parameter);
  const results = body(reshape(iteration, [1]), carried);

  const always = cast(integers([1], []), 'bool');
  const inputs = [reshape(shapeValue([count]), []), always, ...initial];
  return resultsOf(
    {
      op: 'Loop',
      inputs,
      attributes: {},
      outputCount: initial.length,
      loops: loopsOf([...inputs, ...results]).filter((other) => other !== id),
      body: { loop: id, inputs: [iteration, goOn, ...carried], outputs: [goOn, ...results] },
    },
    initial,
  );
}
