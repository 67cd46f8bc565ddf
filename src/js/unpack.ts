/** Unpacks the package's files, with liblzma. Each is its length in four bytes, and a .lzma stream. */
import type { Pointer } from "./core.js";

interface Exports {
    memory: WebAssembly.Memory;
    _initialize(): void;
    malloc(size: number): Pointer;
    lzma_alone_decoder(stream: Pointer, memoryLimit: bigint): number;
    lzma_code(stream: Pointer, action: number): number;
}

/* Room for an lzma_stream, and the places of its fields in words. */
const STREAM_WORDS = 32;
const [NEXT_IN, AVAIL_IN, NEXT_OUT, AVAIL_OUT] = [0, 1, 4, 5];
const MEMORY_LIMIT = 64 << 20;
const FINISH = 3;
const STREAM_END = 1;

/** Each call has an instance of its own, so nothing needs freeing. */
export async function unpack(module: WebAssembly.Module, packed: Uint8Array): Promise<Uint8Array<ArrayBuffer>> {
    const c = (await WebAssembly.instantiate(module)).exports as unknown as Exports;
    c._initialize();
    const len = new DataView(packed.buffer, packed.byteOffset).getUint32(0, true);
    const [stream, input, output] = [STREAM_WORDS * 4, packed.length, Math.min(len, MEMORY_LIMIT)].map(c.malloc);
    const fields = (): Uint32Array => new Uint32Array(c.memory.buffer, stream, STREAM_WORDS);
    if (stream && input && output && len <= MEMORY_LIMIT) {
        new Uint8Array(c.memory.buffer, input).set(packed.subarray(4));
        Object.assign(fields().fill(0),
                      { [NEXT_IN]: input, [AVAIL_IN]: packed.length - 4, [NEXT_OUT]: output, [AVAIL_OUT]: len });
        if (!c.lzma_alone_decoder(stream, BigInt(MEMORY_LIMIT)) && c.lzma_code(stream, FINISH) === STREAM_END)
            return new Uint8Array(c.memory.buffer, output, len).slice();
    }
    throw new Error("it is damaged, or not the package's file");
}
