import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses let the built files be served from any folder.
  base: "./",
  // three.js alone is over Vite's usual limit.
  build: { chunkSizeWarningLimit: 1500 },
});
