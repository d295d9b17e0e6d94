import { defineConfig } from "vitest/config";
import { EACH_FILE, RUN } from "../../vitest.config.js";

export default defineConfig({ test: { ...RUN, ...EACH_FILE, include: ["test/media/*.test.ts"] } });
