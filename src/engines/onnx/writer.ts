import { BinaryWriter, WireType } from '@bufbuild/protobuf/wire';
import type { Dim } from '../../graph/tensor';

// Field numbers and codes are those of onnx.proto.
export const ELEMENT_TYPES = { float32: 1, uint8: 2, int8: 3, int32: 6, int64: 7 } as const;
export type ElementType = keyof typeof ELEMENT_TYPES;

/** A number is an integer; a fraction is wrapped, since 1.0 and 1 are different attributes. */
export type Attribute = number | number[] | string | { float: number };

/** Bytes of a file in the session's data folder. */
export interface ExternalData {
  location: string;
  offset: number;
  length: number;
}

export interface Versions {
  ir: number;
  /** By domain. */
  opsets: Record<string, number>;
}

const VERSIONS: Versions = { ir: 9, opsets: { '': 20, 'com.microsoft': 1 } };

function nested(writer: BinaryWriter, field: number, write: () => void): void {
  writer.tag(field, WireType.LengthDelimited).fork();
  write();
  writer.join();
}

function text(writer: BinaryWriter, field: number, value: string): void {
  writer.tag(field, WireType.LengthDelimited).string(value);
}

function integer(writer: BinaryWriter, field: number, value: number): void {
  writer.tag(field, WireType.Varint).int64(value);
}

/** Writes one ONNX model, node by node. Methods that make a value return its name. */
export class OnnxWriter {
  private readonly graph = new BinaryWriter();
  private readonly made = new Map<string, string>();
  private count = 0;

  /** `type` may carry a domain, as in `com.microsoft.FusedMatMul`. */
  node(type: string, inputs: string[], attributes: Record<string, Attribute> = {}): string {
    return this.nodeWithOutputs(type, inputs, 1, attributes)[0];
  }

  nodeWithOutputs(type: string, inputs: string[], count: number, attributes: Record<string, Attribute> = {}): string[] {
    const { graph } = this;
    const outputs = Array.from({ length: count }, () => `#${this.count++}`);
    const dot = type.lastIndexOf('.');
    nested(graph, 1, () => {
      for (const name of inputs) text(graph, 1, name);
      for (const name of outputs) text(graph, 2, name);
      text(graph, 4, type.slice(dot + 1));
      for (const [name, value] of Object.entries(attributes)) nested(graph, 5, () => this.attribute(name, value));
      if (dot > 0) text(graph, 7, type.slice(0, dot));
    });
    return outputs;
  }

  constant(type: ElementType, shape: readonly number[], data: ArrayBufferView | ExternalData): string {
    const { graph } = this;
    const name = `#${this.count++}`;
    nested(graph, 5, () => {
      for (const dim of shape) integer(graph, 1, dim);
      integer(graph, 2, ELEMENT_TYPES[type]);
      text(graph, 8, name);
      if (ArrayBuffer.isView(data)) {
        graph.tag(9, WireType.LengthDelimited).bytes(new Uint8Array(data.buffer, data.byteOffset, data.byteLength));
        return;
      }
      for (const [key, value] of Object.entries(data)) {
        nested(graph, 13, () => {
          text(graph, 1, key);
          text(graph, 2, String(value));
        });
      }
      integer(graph, 14, 1);
    });
    return name;
  }

  /** A list of sizes or axes. */
  integers(values: readonly number[]): string {
    return this.once(`[${values}]`, () => this.constant('int64', [values.length], BigInt64Array.from(values, BigInt)));
  }

  scalar(value: number): string {
    return this.once(String(value), () => this.constant('float32', [], Float32Array.of(value)));
  }

  /** Makes a value the first time that its key is asked for. */
  once(key: string, make: () => string): string {
    const name = this.made.get(key) ?? make();
    this.made.set(key, name);
    return name;
  }

  input(name: string, type: ElementType, shape?: readonly Dim[]): string {
    this.valueInfo(11, name, type, shape);
    return name;
  }

  /** Declares that the value of this name leaves the graph. */
  output(name: string, type: ElementType): void {
    this.valueInfo(12, name, type);
  }

  /** Lets a value leave the graph under a name of the caller's choice. */
  outputAs(name: string, value: string, type: ElementType, shape: readonly Dim[]): void {
    nested(this.graph, 1, () => {
      text(this.graph, 1, value);
      text(this.graph, 2, name);
      text(this.graph, 4, 'Identity');
    });
    this.valueInfo(12, name, type, shape);
  }

  /** Without its shape, a value cannot reuse another's memory, and the runtime's search for one grows quadratically. */
  describe(name: string, type: ElementType, shape: readonly Dim[]): void {
    this.valueInfo(13, name, type, shape);
  }

  finish({ ir, opsets } = VERSIONS): Uint8Array {
    text(this.graph, 2, 'lapa');
    const model = new BinaryWriter();
    integer(model, 1, ir);
    model.tag(7, WireType.LengthDelimited).bytes(this.graph.finish());
    for (const [domain, version] of Object.entries(opsets)) {
      nested(model, 8, () => {
        text(model, 1, domain);
        integer(model, 2, version);
      });
    }
    return model.finish();
  }

  private attribute(name: string, value: Attribute): void {
    const { graph } = this;
    text(graph, 1, name);
    if (typeof value === 'number') {
      integer(graph, 3, value);
      integer(graph, 20, 2);
    } else if (typeof value === 'string') {
      text(graph, 4, value);
      integer(graph, 20, 3);
    } else if (Array.isArray(value)) {
      for (const item of value) integer(graph, 8, item);
      integer(graph, 20, 7);
    } else {
      graph.tag(2, WireType.Bit32).float(value.float);
      integer(graph, 20, 1);
    }
  }

  private valueInfo(field: number, name: string, type: ElementType, shape?: readonly Dim[]): void {
    const { graph } = this;
    const writeDim = (dim: Dim): void => (typeof dim === 'number' ? integer(graph, 1, dim) : text(graph, 2, dim));
    nested(graph, field, () => {
      text(graph, 1, name);
      nested(graph, 2, () => nested(graph, 1, () => {
        integer(graph, 1, ELEMENT_TYPES[type]);
        if (shape) nested(graph, 2, () => shape.forEach((dim) => nested(graph, 1, () => writeDim(dim))));
      }));
    });
  }
}
