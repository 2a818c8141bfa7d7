// Runs models through ONNX Runtime's own C functions. Its JavaScript interface answers only with promises, for which
// Python cannot wait without JSPI. These are the calls that its lib/wasm/wasm-core-impl.ts makes.
import type { Loose } from "../shared/types";

const [UINT8, ON_CPU, ALL_OPTIMISATIONS, ONLY_ERRORS] = [2, 1, 99, 3];

export function models(ort: Loose) {
  const word = (address: number, at = 0): number => ort.HEAPU32[address / 4 + at];

  function words(...values: number[]): number {
    const address = ort.stackAlloc(4 * values.length);
    ort.HEAPU32.set(values, address / 4);
    return address;
  }

  function check(isWell: unknown) {
    if (isWell) return;
    const error = words(0, 0);
    ort._OrtGetLastError(error, error + 4);
    throw new Error(ort.UTF8ToString(word(error, 1)));
  }

  /** With a copy of `bytes` in the runtime's memory. What `work` puts on the stack goes too. */
  function lending<T>(bytes: Uint8Array, work: (address: number) => T) {
    const [stack, address] = [ort.stackSave(), ort._malloc(bytes.length)];
    try {
      check(address);
      ort.HEAPU8.set(bytes, address);
      return work(address);
    } finally {
      ort._free(address);
      ort.stackRestore(stack);
    }
  }

  /** Every output of ours is of floats. */
  function taken(tensor: number) {
    const about = words(0, 0, 0, 0);
    check(!ort._OrtGetTensorData(tensor, about, about + 4, about + 8, about + 12));
    const shape = Array.from({ length: word(about, 3) }, (_, at) => word(word(about, 2), at));
    const data = ort.HEAPU8.slice(word(about, 1), word(about, 1) + shape.reduce((size, each) => size * each, 4));
    ort._OrtFree(word(about, 2));
    ort._OrtReleaseTensor(tensor);
    return { data, shape };
  }

  function namesOf(session: number) {
    const pair = words(0, 0);
    check(!ort._OrtGetInputOutputCount(session, pair, pair + 4));
    return Array.from({ length: word(pair) + word(pair, 1) }, (_, at) => {
      check(!ort._OrtGetInputOutputMetadata(session, at, pair, pair + 4));
      ort._OrtFree(word(pair, 1));
      return word(pair);
    });
  }

  check(!ort._OrtInit(1, ONLY_ERRORS));
  const options = ort._OrtCreateSessionOptions(ALL_OPTIMISATIONS, true, false, 0, false, 0, 0, ONLY_ERRORS, 0, 0);

  return (weights: Uint8Array) =>
    lending(weights, (address) => {
      const session = ort._OrtCreateSession(address, weights.length, options);
      check(session);
      const [input, ...outputs] = namesOf(session);
      const run = (pixels: Uint8Array, shape: number[]) =>
        lending(pixels, (data) => {
          const tensor = ort._OrtCreateTensor(UINT8, data, pixels.length, words(...shape), shape.length, ON_CPU);
          check(tensor);
          const results = words(...outputs.map(() => 0));
          const fault = ort._OrtRun(
            session,
            words(input),
            words(tensor),
            1,
            words(...outputs),
            outputs.length,
            results,
            0,
          );
          ort._OrtReleaseTensor(tensor);
          check(!fault);
          return outputs.map((_, at) => taken(word(results, at)));
        });
      return { outputs: outputs.map((name): string => ort.UTF8ToString(name)), run };
    });
}
