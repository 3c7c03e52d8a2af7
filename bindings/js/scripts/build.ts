// Builds `dist`: Rust to WebAssembly, its glue into `src/wasm`, and then the TypeScript.

import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipAsync } from "@gfx/zopfli";
import { build } from "vite";
import { splitLanes } from "../src/lanes.js";
import { WASM_TARGET, wasmEnvironment } from "./toolchain.js";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const target = resolve(process.env.CARGO_TARGET_DIR ?? "target");

function run(command: string, args: string[], env: NodeJS.ProcessEnv = process.env): void {
  // Standard output is left to `npm pack`, which prints the tarball's name there.
  execFileSync(command, args, { stdio: ["ignore", process.stderr, "inherit"], env });
}

function compile(): string {
  const flags = [
    // Smaller and faster, and every browser that has `DecompressionStream` has it too.
    "-Ctarget-feature=+simd128",
    // `#[inline]` is meant for native builds. Here it copies only small functions; the default is 325.
    "-Cllvm-args=-inlinehint-threshold=40",
    // Panic messages would hold the builder's own folders.
    `--remap-path-prefix=${homedir()}=~`,
    `--remap-path-prefix=${resolve("../..")}=avoidance`,
  ];
  const environment = {
    ...wasmEnvironment(join(target, "toolchain")),
    CARGO_ENCODED_RUSTFLAGS: flags.join("\x1f"),
  };
  run(
    "cargo",
    ["build", "--locked", "--release", "-p", "avoidance-wasm", "--target", WASM_TARGET],
    environment,
  );
  return join(target, WASM_TARGET, "release/avoidance_wasm.wasm");
}

/** Writes the glue, and the module as a file and as a script. */
async function bind(module: string): Promise<void> {
  run("cargo", ["run", "--locked", "-p", "avoidance-bindgen", "--", module, "src/wasm"]);
  const bound = "src/wasm/raw_bg.wasm";
  // Similar functions compress better when they lie side by side, and only small ones are merged into their callers.
  const passes = [
    // The lowest addresses are the far end of a 1 MiB stack, which no call comes near.
    "--low-memory-unused",
    "-O2",
    // Finds constants across functions, which a second round then folds.
    "--gufa",
    "-Os",
    // Builds each function's blocks and locals anew, which leaves fewer of both.
    "--flatten",
    "--rereloop",
    "-Os",
    "--reorder-functions-by-name",
    "--one-caller-inline-max-function-size=60",
    "--strip-debug",
    "--strip-producers",
    "--strip-target-features",
  ];
  run(process.execPath, ["node_modules/binaryen/bin/wasm-opt", ...passes, bound, "-o", bound]);
  writeFileSync("src/wasm/module.ts", await toScript(readFileSync(bound)));
}

/** The module's lanes as gzip in base64. A server's own gzip undoes what base64 adds. */
async function toScript(module: Uint8Array): Promise<string> {
  const { bytes, starts } = splitLanes(module);
  const text = Buffer.from(await gzipAsync(bytes, { numiterations: 15 })).toString("base64");
  return `export const MODULE: string = "${text}";\nexport const LANE_STARTS: number[] = [${starts}];\n`;
}

/** A few scripts, so that a page without a bundler makes few requests. The docs are in the types. */
async function bundle(): Promise<void> {
  await build({
    configFile: false,
    logLevel: "error",
    build: {
      target: "es2022",
      minify: false,
      lib: { entry: ["index", "slim", "three", "rapier"].map((name) => `src/${name}.ts`), formats: ["es"] },
      rolldownOptions: {
        external: ["three"],
        output: {
          chunkFileNames: "core-[hash].js",
          codeSplitting: {
            groups: [{ name: "core", test: /src[\\/](?!index|lanes|slim|three|rapier|wasm.module)/ }],
          },
          comments: false,
          // Compressing turns functions with one caller into closures, which are garbage in each step.
          minify: {
            compress: false,
            mangle: { toplevel: true, keepNames: { class: true, function: false } },
            // Node prints the whole line that an uncaught error came from.
            codegen: { removeWhitespace: false },
          },
        },
      },
    },
  });
  run(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "tsconfig.build.json"]);
}

function isNewer(file: string, than: string): boolean {
  return !existsSync(than) || statSync(file).mtimeMs > statSync(than).mtimeMs;
}

const module = compile();
const bindgen = ["main", "order", "traps", "trim"].map((name) => `rust/bindgen/src/${name}.rs`);
const sources = [module, "scripts/build.ts", "src/lanes.ts", ...bindgen];
if (sources.some((file) => isNewer(file, "src/wasm/module.ts"))) await bind(module);
await bundle();
copyFileSync("src/wasm/raw_bg.wasm", "dist/avoidance.wasm");
for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) copyFileSync(join("../..", licence), licence);
