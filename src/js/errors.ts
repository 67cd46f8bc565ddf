/** The kinds of error, in the order of `sayso_status`. */
const CODES = ["memory", "usage", "language", "encoding", "file", "format", "limit"] as const;

export type ErrorCode = (typeof CODES)[number];

/** What every call throws. `code` says which kind of thing went wrong. */
export class SaysoError extends Error {
    override readonly name = "SaysoError";

    constructor(readonly code: ErrorCode, message: string, options?: ErrorOptions) {
        super(message, options);
    }
}

export function errorOfStatus(status: number, message: string): SaysoError {
    return new SaysoError(CODES[status - 1] ?? "usage", message);
}
