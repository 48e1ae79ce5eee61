import { create, type MessageInitShape, toBinary } from '@bufbuild/protobuf';
import {
  AttributeProto_AttributeType as AttributeType,
  type AttributeProtoSchema,
  type GraphProtoSchema,
  ModelProtoSchema,
  type NodeProtoSchema,
  TensorProto_DataType as OnnxType,
  type TensorProtoSchema,
} from 'onnx-buf';
import type { AnyTensor, Attributes, Node, Value } from './value.ts';

const IR_VERSION = 8n;
const OPSETS = [
  { domain: '', version: 18n },
  { domain: 'com.microsoft', version: 1n },
];
const ONNX_TYPES = { float32: OnnxType.FLOAT, int64: OnnxType.INT64, bool: OnnxType.BOOL };

/** Constants up to this size are repeated in each loop body that reads them, which spares passing them in. */
const SMALL_CONSTANT = 8;

export interface OnnxModel {
  bytes: Uint8Array;
  inputNames: string[];
  outputNames: string[];
}

/** A graph being written: the model's own, or the body of a loop. */
interface Scope {
  loop?: symbol;
  nodes: MessageInitShape<typeof NodeProtoSchema>[];
  initializers: MessageInitShape<typeof TensorProtoSchema>[];
  constantNames: Map<unknown, string>;
}

/** The ONNX file that computes `outputs` from `inputs`. */
export function toOnnxModel(inputs: readonly Value[], outputs: readonly Value[]): OnnxModel {
  const scopes: Scope[] = [];
  const inputNames = new Map<Value, string>();
  const written = new Map<Node, { scope: Scope; outputs: string[] }>();
  let count = 0;
  const newName = () => `v${count++}`;

  function nameOf(value: Value, reader: Scope): string {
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
      scope.initializers.push({ name, ...tensorProto(tensor) });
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
      entry = { scope, outputs: Array.from({ length: node.outputCount }, newName) };
      const [opType, domain = ''] = node.op.split(':').reverse();
      scope.nodes.push({ name: entry.outputs[0], opType, domain, input, output: entry.outputs, attribute });
      written.set(node, entry);
    }
    return entry;
  }

  function writeGraph(graphInputs: readonly Value[], graphOutputs: readonly Value[], loop?: symbol) {
    const scope: Scope = { loop, nodes: [], initializers: [], constantNames: new Map() };
    scopes.push(scope);
    for (const value of graphInputs) inputNames.set(value, newName());
    const taken = new Set<string>();
    const output = graphOutputs.map((value) => {
      let name = nameOf(value, scope);
      // An output must be the result of one of the graph's own nodes, and no other output's.
      if (
        value.source.kind !== 'result' ||
        written.get(value.source.node)!.scope !== scope ||
        taken.has(name)
      ) {
        const copy = newName();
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
    inputNames: graph.input.map(({ name }) => name),
    outputNames: graph.output.map(({ name }) => name),
  };
}

function valueInfo(name: string, { dtype, shape }: Value) {
  const dim = shape.map((size) =>
    typeof size === 'number' ? { value: { case: 'dimValue' as const, value: BigInt(size) } } : {},
  );
  const tensorType = { elemType: ONNX_TYPES[dtype], shape: { dim } };
  return { name, type: { value: { case: 'tensorType' as const, value: tensorType } } };
}

function tensorProto({ data, shape }: AnyTensor) {
  return {
    dims: shape.map(BigInt),
    dataType: data instanceof Float32Array ? OnnxType.FLOAT : OnnxType.INT64,
    rawData: new Uint8Array(data.buffer as ArrayBuffer, data.byteOffset, data.byteLength),
  };
}

function attributeProto([name, value]: [string, Attributes[string]]): MessageInitShape<
  typeof AttributeProtoSchema
> {
  if (typeof value === 'number') return { name, type: AttributeType.INT, i: BigInt(value) };
  if ('float' in value) return { name, type: AttributeType.FLOAT, f: value.float };
  return { name, type: AttributeType.TENSOR, t: tensorProto(value) };
}
