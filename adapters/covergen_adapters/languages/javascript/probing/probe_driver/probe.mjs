// Makes probe's calls. The protocol is in languages/probing/driven.py.
import { createInterface } from 'node:readline';
import vm from 'node:vm';
import { UNUSABLE, outcomeOf } from './calling.mjs';
import { now, say, stopWatching, watch, withinCall } from './guards.mjs';
import { Loader } from './loader.mjs';

const MOST_STEPS = process.env.COVERGEN_DAYS_LATER ? Infinity : 50_000;
const SLICE_MS = 100;
const CALL_MS = 1000;
const MUTANT_CALL_MS = 150;
const MOST_HANGS = 3;
const HANG = { ...UNUSABLE, gist: 'hang' };

const slice = new vm.Script('__covergenSlice()');
const marks = new Set();
let steps = -Infinity;
let isMarking = false;

globalThis.__covergenMark = (mark) => {
  if (isMarking) marks.add(mark);
  if (++steps > MOST_STEPS) throw new Error('too many steps');
};

async function resultsOf(calls, scope, isMutant) {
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
      [steps, isMarking] = [0, false];
      watch();
      const result = outcomeOf(calls[results.length], scope, opening, (on) => (isMarking = on));
      if (result instanceof Promise) return result;
      record(result);
    }
  };
  for (let hangs = 0; results.length < calls.length && hangs < (isMutant ? 1 : MOST_HANGS); ) {
    try {
      const timeout = SLICE_MS + (isMutant ? MUTANT_CALL_MS : CALL_MS);
      const pending = withinCall.run(true, () => slice.runInThisContext({ timeout }));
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
    // A result that depends on the terminal then differs between the two runs.
    if (open.mayHaveTerminal && MOST_STEPS === Infinity) process.stdout.isTTY = process.stderr.isTTY = true;
    loader = new Loader(open);
    original = await loader.scope(open.text);
    return { ready: true };
  }
  const scope = source === null ? original : await loader.scope(source);
  return { results: await resultsOf(calls, scope, source !== null) };
}

for await (const line of createInterface({ input: process.stdin })) {
  const reply = await answer(JSON.parse(line)).catch((error) => ({ problem: String(error?.stack ?? error) }));
  say(1, `\n${JSON.stringify(reply)}\n`);
}
process.exit(0);
