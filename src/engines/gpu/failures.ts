import type { Tensor } from '../../graph/tensor';
import { LapaError, messageOf } from '../../protocol/errors';
import type { CompileOptions, Engine, Program } from '../engine';

/** Runs work during which a driver may end the process. */
export type Watch = <T>(work: () => Promise<T>) => Promise<T>;

const LONGEST_CAUSE = 200;

/** ONNX Runtime puts a source location and a C++ signature before what it has to say. */
export function causeOf(error: unknown): string {
  const line = messageOf(error).trim().split('\n')[0].replace(/^.* was false\. /, '').replace(/\.$/, '');
  return line.length > LONGEST_CAUSE ? `…${line.slice(-LONGEST_CAUSE)}` : line;
}

/**
 * A GPU that passed its trial can still fail on a real model, mostly for lack of memory. Then the work moves to the
 * `fallback`. With none, the failure is explained.
 */
export class GuardedGpu implements Engine {
  private failure?: string;

  constructor(
    private readonly gpu: Engine,
    private readonly watch: Watch,
    private readonly fallback?: Engine,
  ) {}

  get device(): string {
    return this.described(({ device }) => device);
  }

  get exactDevice(): string {
    return this.described(({ exactDevice }) => exactDevice);
  }

  private described(nameOf: (engine: Engine) => string): string {
    return this.failure ? `${nameOf(this.fallback!)}, since the GPU failed: ${this.failure}` : nameOf(this.gpu);
  }

  async compile(outputs: Record<string, Tensor>, options?: CompileOptions): Promise<Program> {
    if (this.failure) return this.fallback!.compile(outputs, options);
    const retreat = (error: unknown): Promise<Program> => {
      if (error instanceof LapaError) throw error;
      if (!this.fallback) throw new LapaError('engine', `${this.gpu.device} failed: ${causeOf(error)}. Try the CPU.`);
      this.failure = causeOf(error);
      return this.fallback.compile(outputs, options);
    };
    let program: Program;
    try {
      program = await this.watch(() => this.gpu.compile(outputs, options));
    } catch (error) {
      return retreat(error);
    }

    const onGpu = program;
    let runs = 0;
    return {
      run: async (feeds) => {
        if (program !== onGpu) return program.run(feeds);
        try {
          // The first run compiles the shaders, which is where drivers crash.
          return await (runs++ === 0 ? this.watch(() => onGpu.run(feeds)) : onGpu.run(feeds));
        } catch (error) {
          program = await retreat(error);
          await onGpu.dispose();
          return program.run(feeds);
        }
      },
      dispose: () => program.dispose(),
    };
  }
}
