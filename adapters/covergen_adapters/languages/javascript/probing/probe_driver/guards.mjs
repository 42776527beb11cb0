// Stops a call that reaches for the outside world, the clock or chance, wherever that code is.
import { AsyncLocalStorage } from 'node:async_hooks';
import { createRequire, syncBuiltinESMExports } from 'node:module';
import { READS, WRITES } from './folder.mjs';

const require = createRequire(import.meta.url);
const fs = require('node:fs');
const { writeSync } = fs;
export const now = Date.now;
const LATER = Number(process.env.COVERGEN_DAYS_LATER ?? 0) * 86_400_000;
const MODULES = ['fs', 'fs/promises', 'child_process', 'net', 'tls', 'http', 'https', 'dgram', 'dns', 'os'];
const PURE = /^(is[A-Z]|[A-Z_])/;
const ENGINE_ERRORS = ['TypeError', 'RangeError', 'SyntaxError', 'ReferenceError', 'URIError'];

/** What the current call printed, and its folder if it has one. */
export const world = { printed: {}, folder: null, usesColour: false, isSettingUp: false };
let watching = false;
let tripped = false;
let isLifted = false;
/** Set for whatever a call began. A promise that was given up runs on, and stays guarded. */
export const withinCall = new AsyncLocalStorage();
const constructed = new WeakSet();

function trip() {
  if (isLifted || !(watching || withinCall.getStore())) return;
  tripped = true;
  throw new Error('probe does not let a call do this');
}

function forbid(owner, names) {
  for (const name of names) {
    if (typeof owner?.[name] !== 'function') continue;
    const apply = (...args) => (trip(), Reflect.apply(...args));
    Reflect.set(owner, name, new Proxy(owner[name], { apply }));
  }
}

for (const name of MODULES) {
  const module = require(`node:${name}`);
  forbid(module, Object.keys(module).filter((key) => !PURE.test(key)));
}
forbid(require('node:net').Socket.prototype, ['connect']);
forbid(require('node:crypto'), ['randomBytes', 'randomInt', 'randomUUID', 'randomFillSync']);
forbid(globalThis.crypto, ['getRandomValues', 'randomUUID']);
forbid(globalThis, ['fetch', 'setTimeout', 'setInterval']);
forbid(globalThis.Bun, ['file', 'write', 'spawn', 'spawnSync', 'connect', 'serve', 'sleep', '$']);
forbid(process, ['exit', 'kill', 'abort', 'chdir', 'cwd', 'hrtime', 'uptime']);
forbid(performance, ['now']);
forbid(Math, ['random']);
// A constructor may note the time: a result that shows it differs when the clock is shifted.
Date.now = () => (world.isSettingUp || trip(), now() + LATER);
for (const action of [...READS, ...WRITES]) {
  const [guarded, promised] = [fs[`${action}Sync`], fs.promises[action]];
  function inFolder(otherwise, args) {
    if (!watching || !world.folder?.admits(args[0])) return otherwise(...args);
    [watching, isLifted] = [false, true];
    try {
      world.folder.prepare(action, args[0]);
      return guarded(...args);
    } finally {
      [watching, isLifted] = [true, false];
    }
  }
  fs[`${action}Sync`] = (...args) => inFolder(guarded, args);
  if (promised) fs.promises[action] = async (...args) => inFolder(promised, args);
}
syncBuiltinESMExports();

function replaceClass(name, construct) {
  globalThis[name] = new Proxy(globalThis[name], { construct, apply: (type, _, args) => construct(type, args, type) });
  globalThis[name].prototype.constructor = globalThis[name];
}

replaceClass('Date', (type, args, target) => Reflect.construct(type, args.length ? args : [Date.now()], target));
// The engine does not go through these names, so only an error made by the code is recorded.
for (const name of ENGINE_ERRORS) {
  replaceClass(name, (type, args, target) => {
    const error = Reflect.construct(type, args, target);
    constructed.add(error);
    return error;
  });
}

for (const name of Object.keys(console)) if (typeof console[name] === 'function') console[name] = () => {};
const noting = (name) => (...args) => (watching && (world.printed[name] ??= []).push(args), true);
for (const name of ['log', 'info', 'warn', 'error', 'debug']) console[name] = noting(`console.${name}`);
for (const name of ['stdout', 'stderr']) process[name].write = noting(`process.${name}.write`);
// Colours are on here, so that a test can strip them: they come and go with the terminal, and in CI.
const { NO_COLOR, ...variables } = process.env;
process.env = { ...variables, get FORCE_COLOR() { return (world.usesColour = '1'); }, set FORCE_COLOR(_) {} };
process.on('unhandledRejection', () => {});

/** Whether the code meant to throw this, as opposed to tripping over an argument. */
export function isDeliberate(error) {
  if (!(error instanceof Error) || !error.message || /^ERR_/.test(error.code)) return false;
  return constructed.has(error) || !ENGINE_ERRORS.some((name) => error instanceof globalThis[name]);
}

/** Undefined if `action` throws or is stopped. That does not count against the call. */
export function attempt(action, isWatched = true) {
  const outer = [watching, tripped, isLifted];
  [watching, tripped, isLifted] = [isWatched, false, !isWatched];
  try {
    const result = action();
    return tripped ? undefined : result;
  } catch {
    return undefined;
  } finally {
    [watching, tripped, isLifted] = outer;
  }
}

export function watch() {
  [watching, tripped, isLifted] = [true, false, false];
}

/** Whether anything forbidden was tried since `watch`, even if the code caught the error. */
export function stopWatching() {
  watching = false;
  return tripped;
}

/** Writes all of `text` before it returns. */
export function say(descriptor, text) {
  const bytes = Buffer.from(text);
  for (let sent = 0; sent < bytes.length; ) {
    try {
      sent += writeSync(descriptor, bytes, sent);
    } catch (error) {
      if (error.code !== 'EAGAIN') throw error;
    }
  }
}
