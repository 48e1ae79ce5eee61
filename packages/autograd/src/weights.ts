import { frozen, input, type Tensor, type Value } from './value.ts';

export type Weights = ReadonlyMap<string, Tensor>;

/** A model's weights inside a graph, by name. */
export type WeightLookup = ((name: string) => Value) & { has: (name: string) => boolean };

/** An input of each weight's shape. */
export function weightInputs(weights: Weights): Value[] {
  return Array.from(weights.values(), ({ shape }) => input('float32', shape));
}

export function lookUpWeights(names: Iterable<string>, values: readonly Value[]): WeightLookup {
  const byName = new Map(Array.from(names, (name, i) => [name, values[i]!]));
  const lookUp = (name: string) => {
    const value = byName.get(name);
    if (!value) throw new Error(`The model has no weight named ${name}.`);
    return value;
  };
  return Object.assign(lookUp, { has: (name: string) => byName.has(name) });
}

/** `weight`, and `constants` for the names that it lacks. */
export function withFrozen(weight: WeightLookup, constants: Weights): WeightLookup {
  const other = lookUpWeights(constants.keys(), Array.from(constants.values(), frozen));
  return Object.assign((name: string) => (weight.has(name) ? weight : other)(name), {
    has: (name: string) => weight.has(name) || other.has(name),
  });
}
