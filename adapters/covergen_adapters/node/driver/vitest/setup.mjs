// Runs inside a worker, ahead of the project's setup files, for a plan that needs a hand there.
import Module from 'node:module';

const worker = globalThis.__vitest_worker__;
const { first, only, required } = worker.providedContext.covergen;
const { arrange } = Module.createRequire(import.meta.url)('../arrange.cjs');

if (required) {
  const compile = Module.prototype._compile;
  Module.prototype._compile = function (code, file, ...rest) {
    return compile.call(this, file === required.file ? required.text : code, file, ...rest);
  };
}

globalThis.__vitest_index__.beforeAll(() => {
  const spec = worker.current.file ?? worker.current;
  arrange(spec, { first: first[spec.filepath], only: only[spec.filepath] });
});
