import { readdirSync } from "node:fs";
import js from "@eslint/js";
import tseslint from "typescript-eslint";

/** What each folder of src/ may import, beside contract/ and support/. */
const LAYERS = {
  contract: [],
  support: [],
  disk: [],
  machine: [],
  calls: ["machine"],
  assembler: [],
  host: ["disk"],
  session: ["machine", "disk", "calls"],
  observe: ["machine", "disk", "calls", "session", "report"],
  report: ["calls", "compare"],
  compare: ["calls"],
  why: ["calls", "compare", "report"],
  debug: ["machine", "calls", "session", "observe", "report"],
  images: ["session", "disk", "host"],
  engine: ["disk", "host", "machine", "calls", "session", "observe", "debug", "assembler"],
  workers: ["engine", "host", "machine"],
  oracle: ["engine", "workers", "compare", "report", "disk", "host", "images"],
  suite: ["why", "observe", "oracle", "calls", "compare", "report", "host", "disk"],
  fuzz: ["why", "suite", "observe", "disk", "calls", "compare", "report", "host"],
  explain: ["why", "fuzz", "suite", "calls", "compare", "report"],
  upgrade: ["suite", "compare", "engine", "assembler", "host", "disk"],
  agent: ["fuzz", "suite", "compare", "report", "host", "upgrade"],
  mcp: ["agent", "explain", "upgrade", "fuzz", "suite", "oracle", "compare", "report", "host"],
  http: ["fuzz", "suite", "observe", "images", "oracle", "workers", "compare", "report", "host", "mcp"],
  cli: [
    "explain",
    "upgrade",
    "agent",
    "fuzz",
    "suite",
    "oracle",
    "compare",
    "report",
    "host",
    "images",
    "assembler",
    "http",
    "mcp",
  ],
};

const ONLY_THE_ADAPTER = "Only src/machine/v86 knows v86. The rest of src/machine imports its index.js.";

/** The members of `Emulator`, which other code holds only to hand it back to the adapter. */
const adapterRule = {
  files: ["src/{machine,session,observe,debug,engine}/**"],
  ignores: ["src/machine/v86/**"],
  rules: {
    "no-restricted-properties": [
      "error",
      ...["cpu", "exports", "wasmTable"].map((property) => ({ property, message: ONLY_THE_ADAPTER })),
    ],
  },
};

const layerRules = Object.entries(LAYERS).map(([layer, allowed]) => {
  const shared = layer === "contract" ? [] : ["contract", "support"];
  // A subfolder may have the name of a layer.
  const own = readdirSync(new URL(`src/${layer}`, import.meta.url));
  const forbidden = Object.keys(LAYERS).filter((other) => ![layer, ...own, ...allowed, ...shared].includes(other));
  const patterns = [
    {
      regex: `^(\\.\\./)+(${forbidden.join("|")})/`,
      message: `src/${layer} may not import it: see docs/architecture.md.`,
    },
  ];
  patterns.push({
    regex: layer === "machine" ? "(^|/)v86($|/(?!index\\.js$))" : "(^|/)v86($|/)",
    message: ONLY_THE_ADAPTER,
  });
  return { files: [`src/${layer}/**`], rules: { "no-restricted-imports": ["error", { patterns }] } };
});

export default tseslint.config(
  { ignores: ["dist", "images/staged"] },
  js.configs.recommended,
  tseslint.configs.recommended,
  { rules: { "no-undef": "off", "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true }] } },
  {
    files: ["{src,page,emulator,scripts,wasm,bench}/**/*.{ts,tsx}"],
    rules: { "@typescript-eslint/explicit-module-boundary-types": "error" },
  },
  layerRules,
  adapterRule,
);
