import { setImmediate } from 'node:timers/promises';
import { dispatch, inOrder, type Tensor } from '../../graph/tensor';
import type { SafetensorsFile } from '../../weights/safetensors';
import { fed, type CompileOptions, type Engine, type Program, type Values } from '../engine';
import { threadCount } from '../threads';
import type { Binding, Handle } from './binding';
import { kernels, type Leaves } from './kernels';
import { Scope } from './scope';

/** A file's frozen weights on the device, shared by the programs that use them. */
interface Resident {
  scope: Scope;
  handles: Map<string, Handle>;
  programs: number;
}

/** Runs a graph eagerly, one operation at a time, in float32. */
export class TensorFlowEngine implements Engine {
  readonly device: string;
  readonly exactDevice: string;
  private readonly residents = new Map<SafetensorsFile | undefined, Resident>();

  constructor(
    private readonly binding: Binding,
    threads: number,
  ) {
    const place = binding.isUsingGpuDevice() ? 'gpu (float32)' : `cpu (float32, ${threadCount(threads)})`;
    this.device = `tensorflow ${place}`;
    this.exactDevice = this.device;
  }

  async compile(outputs: Record<string, Tensor>, { weights }: CompileOptions = {}): Promise<Program> {
    const file = weights?.file;
    const resident = this.residents.get(file) ?? { scope: new Scope(this.binding), handles: new Map(), programs: 0 };
    this.residents.set(file, resident);
    resident.programs++;
    const frozen: Leaves['frozen'] = ({ attributes: { name } }) => {
      if (!resident.handles.has(name)) resident.handles.set(name, resident.scope.upload(file!.read(name)));
      return resident.handles.get(name)!;
    };
    const plan = planOf(Object.values(outputs));
    return {
      run: async (feeds) => {
        await setImmediate();
        return this.execute(plan, outputs, { frozen, input: (name) => fed(feeds, name) });
      },
      dispose: async () => {
        if (--resident.programs > 0) return;
        resident.scope.free();
        this.residents.delete(file);
      },
    };
  }

  private execute(plan: Step[], outputs: Record<string, Tensor>, leaves: Leaves): Values {
    const handles = new Map<Tensor, Handle>();
    const scopes = new Map<Tensor, Scope>();
    try {
      for (const { node, spent } of plan) {
        const scope = new Scope(this.binding);
        scopes.set(node, scope);
        handles.set(node, dispatch(kernels, node, node.inputs.map((input) => handles.get(input)!), scope, leaves));
        scope.free(handles.get(node));
        for (const input of spent) scopes.get(input)!.free();
      }
      return Object.fromEntries(Object.entries(outputs).map(([key, node]) =>
        [key, scopes.get(node)!.download(handles.get(node)!)]));
    } finally {
      for (const scope of scopes.values()) scope.free();
    }
  }
}

interface Step {
  node: Tensor;
  /** The inputs that nothing needs afterwards. */
  spent: Tensor[];
}

function planOf(outputs: Tensor[]): Step[] {
  const neededLater = new Set(outputs);
  return inOrder(outputs).reverse().map((node) => {
    const spent = node.inputs.filter((input) => !neededLater.has(input));
    for (const input of spent) neededLater.add(input);
    return { node, spent };
  }).reverse();
}
