import { loadRuntime } from '../../src/engines/onnx/runtime';
import { OnnxWriter } from '../../src/engines/onnx/writer';
import type { Row } from '../systems/report';

const [ROWS, INNER, COLUMNS] = [256, 768, 3072];
const RUNS = 100;

const PRODUCTS = [
  { name: 'float32', op: 'MatMul', types: ['float32', 'float32', 'float32'], arrays: [Float32Array, Float32Array] },
  { name: 'int8', op: 'MatMulInteger', types: ['uint8', 'int8', 'int32'], arrays: [Uint8Array, Int8Array] },
] as const;

/** The fastest of many runs of one product whose weights are packed and in the cache. */
export async function productLimit(threads: number): Promise<Row[]> {
  const { InferenceSession, Tensor } = await loadRuntime();
  const rows = [];
  for (const { name, op, types: [left, right, result], arrays: [Left, Right] } of PRODUCTS) {
    const writer = new OnnxWriter();
    const weight = writer.constant(right, [INNER, COLUMNS], new Right(INNER * COLUMNS).fill(3));
    writer.output(writer.node(op, [writer.input('x', left, [ROWS, INNER]), weight]), result);
    const session = await InferenceSession.create(writer.finish(), { intraOpNumThreads: threads });
    const x = new Tensor(left, new Left(ROWS * INNER).fill(2), [ROWS, INNER]);
    let fastest = Infinity;
    for (let run = 0; run < RUNS; run++) {
      const began = performance.now();
      await session.run({ x });
      fastest = Math.min(fastest, performance.now() - began);
    }
    await session.release();
    const speed = (2 * ROWS * INNER * COLUMNS) / fastest / 1e6;
    rows.push({ Precision: name, Shape: `${ROWS} × ${INNER} × ${COLUMNS}`, 'GOP/s': speed.toFixed(0) });
  }
  return rows;
}
