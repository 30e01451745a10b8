import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: {
    alias: [
      { find: /^playhall$/, replacement: `${import.meta.dirname}/web/index.ts` },
      { find: /^playhall\/(\w+)$/, replacement: `${import.meta.dirname}/web/$1/index.ts` },
    ],
  },
  test: {
    include: ["web/**/*.test.{ts,tsx}", "src/playhall/games/*/view/**/*.test.{ts,tsx}"],
    pool: "threads", // Starting a process for each file takes longer than its tests.
  },
});
