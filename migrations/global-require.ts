// `anchor migrate` writes a module that mixes `import` with `require`, and runs it as `npm run ts-node`.
// Node runs it by itself, given a `require`.

import { createRequire } from "node:module";

globalThis.require = createRequire(import.meta.url);
