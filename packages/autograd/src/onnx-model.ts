import { create, type MessageInitShape, toBinary } from '@bufbuild/protobuf';
import {
  AttributeProto_AttributeType as AttributeType,
  type AttributeProtoSchema,
  type GraphProtoSchema,
  ModelProtoSchema,
  type NodeProtoSchema,
  type TensorProtoSchema,
  TensorProto_DataLocation as DataLocation,
} from 'onnx-buf';
import type { Rewrite } from './rewrites.ts';
import { type AnyTensor, type Attributes, DATA_TYPES, dataTypeOf, type Node, type Value } from './value.ts';

const IR_VERSION = 8n;
const OPSETS = [
  { domain: '', version: 18n },
  { domain: 'com.microsoft', version: 1n },
];

/** Constants up to this size are repeated in each loop body that reads them, which spares passing them in. */
const SMALL_CONSTANT = 8;

/** From this size on, a constant may lie beside the file. */
const LARGE_CONSTANT = 2 ** 14;

export interface OnnxModel {
  bytes: Uint8Array;
  externalData: { path: string; data: Uint8Array }[];
  inputNames: string[];
  outputNames: string[];
}

/** A graph being written: the model's own, or the body of a loop. */
interface Scope {
  loop?: symbol;
  nodes: MessageInitShape<typeof NodeProtoSchema>[];
  initializers: MessageInitShape<typeof TensorProtoSchema>[];
  constantNames: Map<unknown, string>;
  /** The outputs of each operation so far, so that none is computed twice. */
  results: Map<string, string[]>;
}

export interface WritingOptions {
  /** Tried in turn on every value. */
  rewrites?: readonly Rewrite[];
  /** For inputs and outputs that others will call by name. */
  names?: ReadonlyMap<Value, string>;
  /** Leaves large constants out of the file, which holds at most 2 GB. */
  external?: boolean;
}

/** The ONNX file that computes `outputs` from `inputs`. */
export function toOnnxModel(
  inputs: readonly Value[],
  outputs: readonly Value[],
  { rewrites = [], names = new Map(), external = false }: WritingOptions = {},
): OnnxModel {
  const scopes: Scope[] = [];
  const inputNames = new Map<Value, string>();
  const written = new Map<Node, { scope: Scope; outputs: string[] }>();
  const externalData: OnnxModel['externalData'] = [];
  let count = 0;
  const newName = () => `v${count++}`;

  const replacements = new Map<Value, Value>();
  function rewritten(value: Value): Value {
    if (!replacements.has(value)) {
      const replacement = rewrites.reduce<Value | undefined>(
        (found, rewrite) => found ?? rewrite(value),
        undefined,
      );
      replacements.set(value, replacement ?? value);
    }
    return replacements.get(value)!;
  }

  function nameOf(original: Value, reader: Scope): string {
    const value = rewritten(original);
    const { source } = value;
    if (source.kind === 'result') return writeNode(source.node).outputs[source.index]!;
    if (source.kind === 'constant') return writeConstant(source.tensor, reader);
    const name = inputNames.get(value);
    if (name === undefined) throw new Error('An output depends on an input that the model was not given.');
    return name;
  }

  function writeConstant(tensor: AnyTensor, reader: Scope): string {
    const small = tensor.data.length <= SMALL_CONSTANT;
    const scope = small ? reader : scopes[0]!;
    const key = small
      ? `${tensor.data.constructor.name} ${tensor.shape.join()} ${tensor.data.join()}`
      : tensor;
    let name = scope.constantNames.get(key);
    if (name === undefined) {
      name = newName();
      scope.constantNames.set(key, name);
      const { rawData, ...type } = tensorProto(tensor);
      if (external && tensor.data.length >= LARGE_CONSTANT) {
        externalData.push({ path: name, data: rawData });
        const place = {
          dataLocation: DataLocation.EXTERNAL,
          externalData: [{ key: 'location', value: name }],
        };
        scope.initializers.push({ name, ...type, ...place });
      } else scope.initializers.push({ name, ...type, rawData });
    }
    return name;
  }

  function writeNode(node: Node) {
    let entry = written.get(node);
    if (!entry) {
      const scope = scopes.findLast(({ loop }) => loop && node.loops.includes(loop)) ?? scopes[0]!;
      const input = node.inputs.map((value) => nameOf(value, scope));
      const attribute = Object.entries(node.attributes).map(attributeProto);
      if (node.body) {
        const g = writeGraph(node.body.inputs, node.body.outputs, node.body.loop);
        attribute.push({ name: 'body', type: AttributeType.GRAPH, g });
      }
      const key = node.body ? newName() : JSON.stringify([node.op, input, node.attributes]);
      if (!scope.results.has(key)) {
        const output = Array.from({ length: node.outputCount }, newName);
        const [opType, domain = ''] = node.op.split(':').reverse();
        scope.nodes.push({ name: output[0], opType, domain, input, output, attribute });
        scope.results.set(key, output);
      }
      entry = { scope, outputs: scope.results.get(key)! };
      written.set(node, entry);
    }
    return entry;
  }

  function writeGraph(graphInputs: readonly Value[], graphOutputs: readonly Value[], loop?: symbol) {
    const scope: Scope = { loop, nodes: [], initializers: [], constantNames: new Map(), results: new Map() };
    scopes.push(scope);
    for (const value of graphInputs) inputNames.set(value, names.get(value) ?? newName());
    const taken = new Set<string>();
    const output = graphOutputs.map((original) => {
      const value = rewritten(original);
      let name = nameOf(original, scope);
      // An output must be the result of one of the graph's own nodes, and no other output's.
      if (
        value.source.kind !== 'result' ||
        written.get(value.source.node)!.scope !== scope ||
        taken.has(name) ||
        names.has(original)
      ) {
        const copy = names.get(original) ?? newName();
        scope.nodes.push({ name: copy, opType: 'Identity', input: [name], output: [copy] });
        name = copy;
      }
      taken.add(name);
      return valueInfo(name, value);
    });
    scopes.pop();
    const input = graphInputs.map((value) => valueInfo(inputNames.get(value)!, value));
    return {
      name: newName(),
      input,
      output,
      node: scope.nodes,
      initializer: scope.initializers,
    } satisfies MessageInitShape<typeof GraphProtoSchema>;
  }

  const graph = writeGraph(inputs, outputs);
  const model = create(ModelProtoSchema, { irVersion: IR_VERSION, opsetImport: OPSETS, graph });
  return {
    bytes: toBinary(ModelProtoSchema, model),
    externalData,
    inputNames: graph.input.map(({ name }) => name),
    outputNames: graph.output.map(({ name }) => name),
  };
}

function valueInfo(name: string, { dtype, shape }: Value) {
  const dim = shape.map((size) =>
    typeof size === 'number' ? { value: { case: 'dimValue' as const, value: BigInt(size) } } : {},
  );
  const tensorType = { elemType: DATA_TYPES[dtype], shape: { dim } };
  return { name, type: { value: { case: 'tensorType' as const, value: tensorType } } };
}

function tensorProto(tensor: AnyTensor) {
  const { data, shape } = tensor;
  return {
    dims: shape.map(BigInt),
    dataType: DATA_TYPES[dataTypeOf(tensor)],
    rawData: new Uint8Array(data.buffer as ArrayBuffer, data.byteOffset, data.byteLength),
  };
}

function attributeProto([name, value]: [string, Attributes[string]]): MessageInitShape<
  typeof AttributeProtoSchema
> {
  if (typeof value === 'number') return { name, type: AttributeType.INT, i: BigInt(value) };
  if (Array.isArray(value)) return { name, type: AttributeType.INTS, ints: value.map(BigInt) };
  if ('float' in value) return { name, type: AttributeType.FLOAT, f: value.float };
  return { name, type: AttributeType.TENSOR, t: tensorProto(value) };
}
