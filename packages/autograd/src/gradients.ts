import { filled } from './arithmetic.ts';
import { RULES } from './gradient-rules.ts';
import { add } from './ops.ts';
import { type Primitive, type Primitives, scalar, type Value } from './value.ts';

/** The gradient of the scalar `loss` with respect to each of `weights`, as further values of the same graph. */
export function gradients(loss: Value, weights: readonly Value[]): Value[] {
  const path = pathFrom(weights, loss);
  const found = new Map([[loss, scalar(1)]]);

  for (const y of path.toReversed()) {
    if (!y.primitive) {
      throw new Error(
        `No gradient rule for ${y.source.kind === 'result' ? y.source.node.op : y.source.kind}.`,
      );
    }
    const { inputs } = y.primitive;
    applyRule(y.primitive, found.get(y)!, y).forEach((gradient, i) => {
      const earlier = found.get(inputs[i]!);
      found.set(inputs[i]!, earlier ? add(earlier, gradient) : gradient);
    });
  }
  return weights.map((weight) => found.get(weight) ?? filled(weight.shape, 0));
}

function applyRule<Name extends keyof Primitives>(primitive: Primitive<Name>, dy: Value, y: Value): Value[] {
  return RULES[primitive.name](dy, primitive, y);
}

/** The values that depend on `weights` and lead to `loss`, each after its inputs. */
function pathFrom(weights: readonly Value[], loss: Value): Value[] {
  const path: Value[] = [];
  const depends = new Map(weights.map((weight) => [weight, true]));
  const visit = (value: Value): boolean => {
    let result = depends.get(value);
    if (result === undefined) {
      const inputs =
        value.primitive?.inputs ?? (value.source.kind === 'result' ? value.source.node.inputs : []);
      result = value.dtype === 'float32' && inputs.map(visit).includes(true);
      depends.set(value, result);
      if (result) path.push(value);
    }
    return result;
  };
  visit(loss);
  return path;
}
