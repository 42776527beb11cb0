// Writes one JSON line for each test or suite that ends, and for what a spec prints to stderr.
"use strict";

const { fileURLToPath } = require("node:url");
const { inspect } = require("node:util");

const pathOf = (file) => (file?.startsWith("file:") ? fileURLToPath(file) : file);

function failureOf(error) {
  if (!error) return null;
  const thrown = error.cause ?? error;
  const described = typeof thrown?.message === "string";
  return {
    type: error.failureType ?? "",
    name: String(thrown?.name ?? ""),
    message: described ? thrown.message : inspect(thrown),
    stack: String(thrown?.stack ?? ""),
    operator: String(thrown?.operator ?? ""),
  };
}

module.exports = async function* report(events) {
  for await (const { type, data } of events) {
    if (type === "test:stderr") {
      yield `${JSON.stringify({ file: pathOf(data.file), stderr: data.message })}\n`;
    } else if (type === "test:pass" || type === "test:fail") {
      const ended = {
        file: pathOf(data.file),
        line: data.line,
        name: data.name,
        nesting: data.nesting,
        suite: data.details?.type === "suite",
        skipped: [data.skip, data.todo, data.expectFailure].some((mark) => (mark ?? false) !== false),
        milliseconds: data.details?.duration_ms ?? 0,
        failure: failureOf(data.details?.error),
      };
      yield `${JSON.stringify(ended)}\n`;
    }
  }
};
