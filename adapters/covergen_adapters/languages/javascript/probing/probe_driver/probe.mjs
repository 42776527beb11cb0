// Makes probe's calls. The protocol is in languages/probing/driven.py.
import { createInterface } from 'node:readline';
import vm from 'node:vm';
import { isDeliberate, now, say, stopWatching, watch } from './guards.mjs';
import { Loader } from './loader.mjs';
import { expectationOf } from './showing.mjs';

const MOST_STEPS = process.env.COVERGEN_DAYS_LATER ? Infinity : 50_000;
const SLICE_MS = 100;
const CALL_MS = 1000;
const MUTANT_CALL_MS = 150;
const MOST_HANGS = 3;
const UNUSABLE = { kind: 'unusable' };
const HANG = { ...UNUSABLE, gist: 'hang' };

const nextTurn = setImmediate;
const slice = new vm.Script('__covergenSlice()');
const marks = new Set();
let steps = -Infinity;

globalThis.__covergenMark = (mark) => {
  marks.add(mark);
  if (++steps > MOST_STEPS) throw new Error('too many steps');
};

const raised = (error, awaited) =>
  isDeliberate(error)
    ? { kind: 'raised', expected: { how: 'throws', text: JSON.stringify(error.message), name: error.name, awaited } }
    : { ...UNUSABLE, gist: error instanceof Error ? `${error.name}: ${error.message}` : '' };

/** The result, or a promise of it if the call gave one. */
function outcomeOf(call, scope, strict) {
  const evaluate = (code, held) => Function('$held', ...Object.keys(scope), `return ${code}`)(held, ...Object.values(scope));
  let held, value;
  try {
    held = evaluate(call.held);
  } catch {
    return UNUSABLE;
  }
  const before = expectationOf(held, strict);
  function returned(result, awaited) {
    const after = result === undefined ? expectationOf(held, strict) : before;
    const changed = after?.text !== before?.text;
    const expected = changed ? after : expectationOf(result, strict);
    return expected ? { kind: 'returned', expected: { ...expected, awaited, of_held: changed } } : UNUSABLE;
  }
  try {
    value = evaluate(call.code, held);
  } catch (error) {
    return raised(error, false);
  }
  if (!(value instanceof Promise)) return returned(value, false);
  // With no timers and no I/O, what has not settled by the next turn never will.
  const settled = value.then((result) => returned(result, true), (error) => raised(error, true));
  return Promise.race([settled, new Promise((done) => nextTurn(done, UNUSABLE))]);
}

async function resultsOf(calls, scope, isMutant, strict) {
  const results = [];
  function record(result) {
    results.push({ ...(stopWatching() ? UNUSABLE : steps > MOST_STEPS ? HANG : result), marks: [...marks] });
    steps = -Infinity;
  }
  // A time limit costs a thread, so one covers all the calls that fit in a slice.
  globalThis.__covergenSlice = () => {
    for (const end = now() + SLICE_MS; results.length < calls.length && now() < end; ) {
      if (!isMutant) say(2, `probing ${results.length}\n`);
      marks.clear();
      steps = 0;
      watch();
      const result = outcomeOf(calls[results.length], scope, strict);
      if (result instanceof Promise) return result;
      record(result);
    }
  };
  for (let hangs = 0; results.length < calls.length && hangs < (isMutant ? 1 : MOST_HANGS); ) {
    try {
      const pending = slice.runInThisContext({ timeout: SLICE_MS + (isMutant ? MUTANT_CALL_MS : CALL_MS) });
      if (pending) record(await pending);
    } catch {
      hangs += 1;
      record(HANG);
    }
  }
  return results;
}

let opening, loader, original;

async function answer({ open, calls, source }) {
  if (open) {
    opening = open;
    loader = new Loader(open);
    original = await loader.scope(open.text);
    return { ready: true };
  }
  const scope = source === null ? original : await loader.scope(source);
  return { results: await resultsOf(calls, scope, source !== null, opening.strict) };
}

for await (const line of createInterface({ input: process.stdin })) {
  const reply = await answer(JSON.parse(line)).catch((error) => ({ problem: String(error?.stack ?? error) }));
  say(1, `\n${JSON.stringify(reply)}\n`);
}
process.exit(0);
