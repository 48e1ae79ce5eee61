import { input, type Tensor, type Value } from './value.ts';

export type Weights = ReadonlyMap<string, Tensor>;

/** A model's weights inside a graph, by name. */
export type WeightLookup = (name: string) => Value;

/** Weights are inputs, never constants: they change, and an ONNX file holds at most 2 GB. */
export function weightInputs(weights: Weights): Value[] {
  return Array.from(weights.values(), ({ shape }) => input('float32', shape));
}

export function lookUpWeights(names: Iterable<string>, values: readonly Value[]): WeightLookup {
  const byName = new Map(Array.from(names, (name, i) => [name, values[i]!]));
  return (name) => {
    const value = byName.get(name);
    if (!value) throw new Error(`The model has no weight named ${name}.`);
    return value;
  };
}
