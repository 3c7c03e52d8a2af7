// Finds a Rust that can compile to WebAssembly, and installs one if there is none.

import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

export const WASM_TARGET = "wasm32-unknown-unknown";

/** conda-forge has no WebAssembly target for the workspace's own version. */
const CONDA_RUST = "1.96.0";

function output(command: string, ...args: string[]): string {
  return spawnSync(command, args, { encoding: "utf8" }).stdout?.trim() ?? "";
}

function hasTarget(): boolean {
  return existsSync(output("rustc", "--print", "target-libdir", "--target", WASM_TARGET));
}

/**
 * The environment in which `cargo` has the target. That is the usual Rust if it has it or rustup can add it,
 * and else conda-forge's in the folder `AVOIDANCE_WASM_TOOLCHAIN`, or in `fallbackFolder`.
 */
export function wasmEnvironment(fallbackFolder: string): NodeJS.ProcessEnv {
  const folder = process.env.AVOIDANCE_WASM_TOOLCHAIN ?? fallbackFolder;
  if (!existsSync(join(folder, "lib/rustlib", WASM_TARGET))) {
    if (!hasTarget()) spawnSync("rustup", ["target", "add", WASM_TARGET], { stdio: "inherit" });
    if (hasTarget()) return process.env;
    installFromConda(folder);
  }
  return { ...process.env, PATH: join(folder, "bin") + delimiter + process.env.PATH };
}

function installFromConda(folder: string): void {
  const host = output("rustc", "--print", "host-tuple");
  if (!host || !output("micromamba", "--version")) {
    throw new Error(`This needs Rust with its WebAssembly target: rustup target add ${WASM_TARGET}`);
  }
  const packages = ["rust", `rust-std-${host}`, `rust-std-${WASM_TARGET}`].map(
    (name) => `${name}=${CONDA_RUST}`,
  );
  const options = ["--yes", "--quiet", "--no-deps", "--prefix", folder, "--channel", "conda-forge"];
  execFileSync("micromamba", ["create", ...options, ...packages], { stdio: "inherit" });
}
