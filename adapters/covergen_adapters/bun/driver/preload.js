// Loads stand-ins, such as a mutant, in place of files that stay as they are on disk.
import { readFileSync, realpathSync } from "node:fs";
import { extname } from "node:path";

const LOADERS = { ".ts": "ts", ".mts": "ts", ".cts": "ts", ".tsx": "tsx", ".mjs": "js", ".cjs": "js" };

const standIns = JSON.parse(readFileSync(process.env.COVERGEN_STAND_INS, "utf8"));
delete process.env.COVERGEN_STAND_INS;

Bun.plugin({
  name: "covergen",
  setup(build) {
    for (const [file, standIn] of Object.entries(standIns)) {
      const contents = readFileSync(standIn, "utf8");
      const escaped = realpathSync(file).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
      build.onLoad({ filter: new RegExp(`^${escaped}(\\?.*)?$`) }, () => ({
        contents,
        loader: LOADERS[extname(file)] ?? "jsx",
      }));
    }
  },
});
