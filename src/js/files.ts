/** Finding a language's files, and fetching them. */
import { FILES, type LanguageInfo, languages } from "./catalogue.js";
import { SaysoError } from "./errors.js";

/** Whether a tag is `start`, or that with more subtags. */
function startsWith(tag: string, start: string): boolean {
    return `${tag}-`.toLowerCase().startsWith(`${start}-`.toLowerCase());
}

/** The item that has a tag which accounts for most of `tag`. */
function closest<T>(items: readonly T[], tag: string, tagsOf: (item: T) => readonly string[]): T | undefined {
    const fit = (item: T): number =>
        Math.max(0, ...tagsOf(item).filter(own => startsWith(tag, own)).map(own => own.length));
    return items.filter(fit).sort((a, b) => fit(b) - fit(a))[0];
}

/** Maps the name that the core looks for to the file of the package that it stands for. */
export function filesOf(tag: string): Map<string, string> {
    const language = closest(languages, tag, (one: LanguageInfo) => [one.tag, ...one.serves]);
    if (!language && tag !== "und") {
        throw new SaysoError("language", `there is no language "${tag}"; there are: ${
            languages.map(one => one.tag).join(", ")}`);
    }
    const files = new Map<string, string>();
    if (!language)
        return files;
    for (const [suffix, own] of [[".pack", language.tag], [".emoji", language.tag],
                                 [".markup", language.tag], [".scripts", tag]]) {
        const file = closest(Object.keys(FILES).filter(name => name.endsWith(suffix)), own,
                             name => [name.split(".")[0]]);
        if (file)
            files.set(tag + suffix, file);
    }
    return files;
}

async function open(address: URL): Promise<Response> {
    if (address.protocol !== "file:")
        return fetch(address);
    const name = "node:fs/promises"; // in a variable, so that bundlers leave it alone
    const fs = await import(/* @vite-ignore */ /* webpackIgnore: true */ name) as
        { readFile(path: URL): Promise<Uint8Array<ArrayBuffer>> };
    return new Response(await fs.readFile(address));
}

/** Each file is stored under gzip, so that it is small from any host. */
export async function fetchFile(name: string, folder?: string | URL): Promise<Uint8Array<ArrayBuffer>> {
    const address = folder === undefined ? FILES[name]() :
        new URL(`${String(folder).replace(/\/$/, "")}/${name}.bin`, globalThis.location?.href ?? "file:");
    try {
        const response = await open(address);
        if (!response.ok || !response.body)
            throw new Error(`the server answered ${response.status}`);
        const unpacked = response.body.pipeThrough(new DecompressionStream("gzip"));
        return new Uint8Array(await new Response(unpacked).arrayBuffer());
    } catch (cause) {
        throw new SaysoError("file", `cannot read ${address.href}: ${(cause as Error).message}`, { cause });
    }
}
