// Makes probe's calls. The protocol is in languages/probing/driven.py.
import { createInterface } from 'node:readline';
import vm from 'node:vm';
import { guarded, isDeliberate, say } from './guards.mjs';
import { Loader } from './loader.mjs';
import { expectationOf } from './showing.mjs';

const MOST_STEPS = 50_000;
const CALL_MS = 1000;
const MUTANT_CALL_MS = 150;
const MOST_HANGS = 3;
const PENDING = Symbol('pending');
const UNUSABLE = { kind: 'unusable' };

const nextTurn = setImmediate;
const trampoline = new vm.Script('__covergenCall()');
const marks = new Set();
let steps = -Infinity;

globalThis.__covergenMark = (mark) => {
  marks.add(mark);
  if (++steps > MOST_STEPS) throw new Error('too many steps');
};

function timed(action, timeout) {
  globalThis.__covergenCall = action;
  return trampoline.runInThisContext({ timeout });
}

async function outcomeOf(call, scope, timeout, strict) {
  const evaluate = (code, held) =>
    timed(() => Function('$held', ...Object.keys(scope), `return ${code}`)(held, ...Object.values(scope)), timeout);
  const expectation = (value) => timed(() => expectationOf(value, strict), timeout);
  const held = evaluate(call.held);
  const before = expectation(held);
  let awaited = false;
  let value;
  try {
    value = evaluate(call.code, held);
    awaited = typeof value?.then === 'function';
    // With no timers and no I/O, what has not settled by the next turn never will.
    if (awaited) value = await Promise.race([value, new Promise((done) => nextTurn(done, PENDING))]);
  } catch (error) {
    if (!isDeliberate(error)) throw error;
    const expected = { how: 'throws', text: JSON.stringify(error.message), name: error.name, awaited };
    return { kind: 'raised', expected };
  }
  const after = value === undefined ? expectation(held) : before;
  const changed = after?.text !== before?.text;
  const expected = changed ? after : expectation(value);
  return expected ? { kind: 'returned', expected: { ...expected, awaited, of_held: changed } } : UNUSABLE;
}

async function resultsOf(calls, scope, isMutant, strict) {
  const results = [];
  let hangs = 0;
  for (const [index, call] of calls.entries()) {
    if (hangs >= (isMutant ? 1 : MOST_HANGS)) break;
    if (!isMutant) say(2, `probing ${index}\n`);
    marks.clear();
    steps = 0;
    const result = await guarded(() => outcomeOf(call, scope, isMutant ? MUTANT_CALL_MS : CALL_MS, strict)).catch(
      (error) => {
        if (error?.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') hangs += 1;
        return UNUSABLE;
      },
    );
    results.push({ ...(steps > MOST_STEPS ? UNUSABLE : result), marks: [...marks] });
    steps = -Infinity;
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
  return { results: await resultsOf(calls, scope, source !== null, opening.runner === 'node-test') };
}

for await (const line of createInterface({ input: process.stdin })) {
  const reply = await answer(JSON.parse(line)).catch((error) => ({ problem: String(error?.stack ?? error) }));
  say(1, `\n${JSON.stringify(reply)}\n`);
}
process.exit(0);
