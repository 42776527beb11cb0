// Makes one call, and says what it did. The message is described in languages/probing/scripted.py.
import { join } from 'node:path';
import { Folder } from './folder.mjs';
import { attempt, isDeliberate, world } from './guards.mjs';
import { expectationOf } from './showing.mjs';

export const UNUSABLE = { kind: 'unusable' };
const nextTurn = setImmediate;

function $fake(implementation) {
  const fake = (...args) => (fake.calls.push(args), implementation(...args));
  return Object.assign(fake, { calls: [] });
}

/** The result, or a promise of it if the call gave one. `marking(on)` tells when the act runs. */
export function outcomeOf(call, scope, { strict, folder: dir }, marking) {
  const folder = (world.folder = call.in_folder ? attempt(() => new Folder(dir, call.content), false) : null);
  const names = { ...(folder && { dir, join }), $fake, ...scope };
  const thunks = (codes) => `[${codes.map((code) => `() => ${code}`)}]`;
  const body = `{ ${call.set_up.join(';')}; return [() => ${call.act}, ${thunks(call.fakes)}, ${thunks(call.looks)}]; }`;
  function prepare() {
    world.isSettingUp = true;
    const found = attempt(() => Function(...Object.keys(names), body)(...Object.values(names)));
    world.isSettingUp = false;
    return found ?? [];
  }
  const [act, fakes, looks] = prepare();
  if (!act) return UNUSABLE;
  const shown = (value) => expectationOf(value, { strict, dir });
  const seen = (look) => attempt(() => shown(look()));

  function outcome(kind, found, awaited, gist) {
    const checks = found.filter(([, , it]) => it).map(([of, subject, it]) => ({ of, subject, ...it, awaited }));
    return folder && !folder.isUsed ? UNUSABLE : { kind, gist, expected: { checks, made: folder?.made ?? [] } };
  }

  function returned(result, awaited) {
    const own = shown(result); // A generator runs only now.
    marking(false);
    const found = [
      ...fakes.map((fake, at) => ['fake', call.fakes[at], shown(fake().calls)]),
      ...Object.entries(world.printed).map(([name, calls]) => ['print', name, shown(calls)]),
      ...attempt(() => folder?.changes ?? [], false).map(([name, text]) => ['file', name, shown(text)]),
    ];
    const isVoid = result === undefined || (call.holder && result === looks.at(-1)());
    if (looks.length && (isVoid || call.changes)) {
      // A look may itself change the object, so the state before the call is read from a twin.
      const [after, before] = [looks.map(seen), prepare()[2]?.map(seen) ?? []];
      after.forEach((now, at) => now?.text !== before[at]?.text && found.push(['look', call.looks[at], now]));
    }
    if (!isVoid || !found.length) found.unshift(['result', '', own]);
    return outcome('returned', found, awaited);
  }

  function raised(error, awaited) {
    const gist = error instanceof Error ? `${error.name}: ${error.message}` : '';
    if (!isDeliberate(error)) return { ...UNUSABLE, gist };
    const message = shown(error.message);
    return outcome('raised', [['error', '', message?.view === '' && { ...message, name: error.name }]], awaited, gist);
  }

  let value;
  world.printed = {};
  marking(true);
  try {
    value = act();
  } catch (error) {
    return raised(error, false);
  }
  if (!(value instanceof Promise)) return returned(value, false);
  // With no timers and no I/O, what has not settled by the next turn never will.
  const settled = value.then((result) => returned(result, true), (error) => raised(error, true));
  return Promise.race([settled, new Promise((done) => nextTurn(done, UNUSABLE))]);
}
