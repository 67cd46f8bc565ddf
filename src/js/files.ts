/** Finding a language's files, and fetching them. */
import { FILES, type LanguageInfo, languages } from "./catalogue.js";
import { SaysoError } from "./errors.js";
import { unpack } from "./unpack.js";

type Folder = string | URL | undefined;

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

async function read<T>(name: string, folder: Folder, take: (bytes: Uint8Array<ArrayBuffer>) => Promise<T>): Promise<T> {
    const address = folder === undefined ? FILES[name]() :
        new URL(`${String(folder).replace(/\/$/, "")}/${name}.bin`, globalThis.location?.href ?? "file:");
    try {
        const response = await open(address);
        if (!response.ok)
            throw new Error(`the server answered ${response.status}`);
        return await take(new Uint8Array(await response.arrayBuffer()));
    } catch (cause) {
        throw cause instanceof SaysoError ? cause :
            new SaysoError("file", `cannot read ${address.href}: ${(cause as Error).message}`, { cause });
    }
}

/** What every language needs is fetched once, or again after a failure. */
function shared<T>(make: (folder: Folder) => Promise<T>): (folder: Folder) => Promise<T> {
    let made: Promise<T> | undefined;
    return folder => {
        if (!made)
            (made = make(folder)).catch(() => made = undefined);
        return made;
    };
}

const unpacker = shared(folder => read("unpack.wasm", folder, bytes => WebAssembly.compile(bytes)));

/** The files are stored packed, so that they are small from any host. */
export function fetchFile(name: string, folder: Folder): Promise<Uint8Array<ArrayBuffer>> {
    const module = unpacker(folder);
    return read(name, folder, async bytes => unpack(await module, bytes));
}

export const fetchModule = shared(async folder => WebAssembly.compile(await fetchFile("sayso.wasm", folder)));
export const fetchDefaultScripts = shared(folder => fetchFile("und.scripts", folder));
