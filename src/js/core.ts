/** One instance of the WebAssembly module: its memory, and the calls of sayso.h. */
import { errorOfStatus, SaysoError } from "./errors.js";

export type Pointer = number;
type Status = number;

interface Exports {
    memory: WebAssembly.Memory;
    _initialize(): void;
    malloc(size: number): Pointer;
    free(block: Pointer): void;
    sayso_options_new(out: Pointer, error: Pointer): Status;
    sayso_options_set(options: Pointer, name: Pointer, value: Pointer, error: Pointer): Status;
    sayso_options_add_file(options: Pointer, name: Pointer, bytes: Pointer, len: number, error: Pointer): Status;
    sayso_pipeline_new(steps: Pointer, options: Pointer, out: Pointer, error: Pointer): Status;
    sayso_pipeline_free(pipeline: Pointer): void;
    sayso_result_new(pipeline: Pointer, out: Pointer, error: Pointer): Status;
    sayso_result_free(result: Pointer): void;
    sayso_run(result: Pointer, text: Pointer, len: number, error: Pointer): Status;
    sayso_feed(result: Pointer, text: Pointer, len: number, error: Pointer): Status;
    sayso_flush(result: Pointer, error: Pointer): Status;
    sayso_result_text(result: Pointer, len: Pointer): Pointer;
    sayso_result_n_spans(result: Pointer): number;
    sayso_result_span(result: Pointer, index: number): Pointer;
}

/* The layout of sayso_error. */
const MESSAGE_OFFSET = 8;
const ERROR_BYTES = MESSAGE_OFFSET + 1024;
const WASI_BAD_DESCRIPTOR = 8;

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export class Core {
    /** Where a call leaves its error, and the one value that it gives back. */
    readonly error: Pointer;
    readonly out: Pointer;
    #input: Pointer = 0;
    #inputRoom = 0;

    private constructor(readonly c: Exports) {
        c._initialize();
        this.error = this.#allocate(ERROR_BYTES);
        this.out = this.#allocate(4);
    }

    /** Of a system, the C library needs only random bytes for Expat, and an empty environment. */
    static async start(module: WebAssembly.Module): Promise<Core> {
        const system: Record<string, (a: number, b: number) => number> = {
            random_get(at: Pointer, len: number): Status {
                crypto.getRandomValues(core.bytes(at, len));
                return 0;
            },
            environ_sizes_get(count: Pointer, size: Pointer): Status {
                core.bytes(count, 4).fill(0);
                core.bytes(size, 4).fill(0);
                return 0;
            },
            environ_get: () => 0,
        };
        for (const { name } of WebAssembly.Module.imports(module))
            system[name] ??= (): Status => WASI_BAD_DESCRIPTOR;
        const { exports } = await WebAssembly.instantiate(module, { wasi_snapshot_preview1: system });
        const core = new Core(exports as unknown as Exports);
        return core;
    }

    #allocate(size: number): Pointer {
        const block = size < 2 ** 31 ? this.c.malloc(size) : 0;
        if (!block)
            throw new SaysoError("memory", "out of memory");
        return block;
    }

    /** A view that lasts until the next call, since memory may grow. */
    bytes(at: Pointer, len?: number): Uint8Array<ArrayBuffer> {
        return new Uint8Array(this.c.memory.buffer, at >>> 0, len);
    }

    words(at: Pointer, n: number): Uint32Array {
        return new Uint32Array(this.c.memory.buffer, at >>> 0, n);
    }

    get lastOut(): number {
        return this.words(this.out, 1)[0];
    }

    text(at: Pointer, len: number = this.bytes(at).indexOf(0)): string {
        return decoder.decode(this.bytes(at, len));
    }

    check(status: Status): void {
        if (status)
            throw errorOfStatus(status, this.text(this.error + MESSAGE_OFFSET));
    }

    /** Copies a text to the one buffer for input, and gives its place and length. */
    put(text: string): [Pointer, number] {
        const room = text.length * 3 + 1;
        if (room > this.#inputRoom) {
            const bigger = this.#allocate(room);
            this.c.free(this.#input);
            this.#input = bigger;
            this.#inputRoom = room;
        }
        return [this.#input, encoder.encodeInto(text, this.bytes(this.#input, room)).written];
    }

    /** Lends a copy of some bytes, or of a text, with a NUL after it. */
    lend<T>(value: string | Uint8Array, use: (at: Pointer, len: number) => T): T {
        const bytes = typeof value === "string" ? encoder.encode(value) : value;
        const at = this.#allocate(bytes.length + 1);
        try {
            this.bytes(at).set(bytes);
            this.bytes(at)[bytes.length] = 0;
            return use(at, bytes.length);
        } finally {
            this.c.free(at);
        }
    }
}
