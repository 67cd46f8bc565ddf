/* What the JavaScript tests share. SAYSO_BUILD names the build, and NODE_PATH the tools from npm. */
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const BUILD = path.resolve(ROOT, process.env.SAYSO_BUILD ?? "build");
export const sayso = await import(pathToFileURL(path.join(BUILD, "js/index.js")));

export function run(program, args, options) {
    return execFileSync(program, args, { encoding: "utf8", maxBuffer: 1 << 28, ...options });
}

export function tool(name) {
    return path.join(process.env.NODE_PATH, ".bin", name);
}

/** Serves a folder on loopback, and opens Chromium. `served` has the size of each file asked for. */
export async function browse(folder, after) {
    const types = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };
    const served = new Map();
    const server = createServer(async (request, response) => {
        const name = request.url === "/" ? "/index.html" : request.url.split("?")[0];
        const body = await readFile(path.join(folder, name)).catch(() => null);
        served.set(request.url, body?.length);
        response.writeHead(body ? 200 : 404, { "Content-Type": types[path.extname(name)] ?? "" }).end(body);
    });
    await new Promise(listening => server.listen(0, "127.0.0.1", listening));
    const browser = await createRequire(import.meta.url)("playwright-core").chromium.launch({
        executablePath: run("sh", ["-c", "command -v chromium"]).trim(),
        args: ["--disable-gpu", "--disable-quic", "--disable-background-networking"],
    });
    after(async () => {
        await browser.close();
        server.close();
    });
    return { browser, served, address: `http://127.0.0.1:${server.address().port}/` };
}
