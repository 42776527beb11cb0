// Gives module loaders a stand-in, such as a mutant, for a file. Whatever else reads the file,
// a test above all, sees it as it is on disk. Node runs this in its loader thread too.
"use strict";

const fs = require("node:fs");
const { fileURLToPath } = require("node:url");

const LOADER =
  /^node:internal\/modules\/|\/(?:tsx|ts-node|tsimp|jiti|pirates|sucrase|esbuild-register|ts-blank-space|@swc-node|@oxc-node|@esbuild-kit|@babel\/register)\/(?:dist|lib|out|register|core|[\w-]+-loader)\b/;

const listing = process.env.COVERGEN_STAND_INS;
const table = listing ? JSON.parse(fs.readFileSync(listing, "utf8")) : {};
const standIns = new Map(Object.entries(table).map(([file, other]) => [fs.realpathSync(file), other]));

function callerFile() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Error.prepareStackTrace = (_, sites) => sites.map((site) => site.getFileName());
  Error.stackTraceLimit = 10;
  const files = new Error().stack;
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return files.find((file) => file && file !== __filename && file !== "node:fs") ?? "";
}

function pathOf(file) {
  return file?.protocol === "file:" ? fileURLToPath(file) : file;
}

function redirect(owner, name) {
  const read = owner[name];
  owner[name] = function (file, ...rest) {
    const standIn = standIns.get(pathOf(file));
    return read.call(this, standIn && LOADER.test(callerFile()) ? standIn : file, ...rest);
  };
}

redirect(fs, "readFileSync");
redirect(fs, "openSync"); // For loaders that took hold of readFileSync before this ran.
redirect(fs.promises, "readFile");
require("node:module").syncBuiltinESMExports();
