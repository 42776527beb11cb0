// The body of a function of (value, how, trips). It gives a wrong value that a vague check still
// accepts, and never changes its argument. With `trips`, it throws wherever it would differ.
"use strict";

const MARK = "covergen";
const copies = new Map();
const tagOf = (thing) => Object.prototype.toString.call(thing).slice(8, -1);
const isError = (thing) => thing instanceof Error || tagOf(thing) === "Error";

function differs(replacement) {
  if (!trips) return replacement;
  const alarm = new Error("covergen: the mutant changes this value");
  Promise.reject(alarm); // Left unhandled, it fails the run even if something catches the throw.
  throw alarm;
}

function number(n) {
  if (Number.isNaN(n)) return 0;
  if (Math.abs(n) > Number.MAX_VALUE / 4) return Math.sign(n) * 7;
  return n * 2 + (n < 0 ? -7 : 7);
}

function text(s) {
  const wraps = { z: "a", Z: "A", 9: "0", "~": "^" };
  const next = (c) => (/[a-z0-9]/i.test(c) ? String.fromCharCode(c.charCodeAt(0) + 1) : "~");
  return Array.from(s, (c) => wraps[c] || next(c)).join("") + "~";
}

function define(target, key, item, enumerable) {
  Object.defineProperty(target, key, { value: item, enumerable, writable: true, configurable: true });
}

// Copies own properties, and says whether any of them changed.
function copyProperties(from, to, change) {
  let changed = false;
  for (const key of Reflect.ownKeys(from)) {
    if (Object.prototype.hasOwnProperty.call(to, key)) continue;
    const property = Object.getOwnPropertyDescriptor(from, key);
    if ("value" in property) {
      const item = typeof key === "symbol" ? property.value : change(property.value, key);
      changed = changed || !Object.is(item, property.value);
      define(to, key, item, property.enumerable);
    } else {
      const get = () => change(from[key], key);
      Object.defineProperty(to, key, { ...property, get });
      changed = true;
    }
  }
  return changed;
}

function errorLike(error, prototype, name, message, change) {
  const copy = Object.setPrototypeOf(new Error(message), prototype);
  copies.set(error, copy);
  define(copy, "stack", error.stack, false);
  define(copy, "name", name, Object.prototype.propertyIsEnumerable.call(error, "name"));
  copyProperties(error, copy, change);
  return differs(copy);
}

// A collection also gains an item, so that a check of its size notices.
function list(items) {
  const copy = Object.setPrototypeOf([], Object.getPrototypeOf(items));
  copies.set(items, copy);
  copyProperties(items, copy, nudge);
  copy.push(items.length ? copy[items.length - 1] : MARK);
  return differs(copy);
}

function map(entries) {
  const copy = new Map();
  copies.set(entries, copy);
  let last = MARK;
  for (const [key, item] of entries) copy.set(key, (last = nudge(item)));
  return differs(copy.set(MARK, last));
}

function set(items) {
  const copy = new Set();
  copies.set(items, copy);
  for (const item of items) copy.add(nudge(item));
  return differs(copy.add(MARK));
}

function hidesState(instance) {
  for (let p = Object.getPrototypeOf(instance); p; p = Object.getPrototypeOf(p)) {
    if (/\.#\w|[pP]rivate(?:Field|Get|Add|Method)/.test(String(p.constructor))) return true;
  }
  return false;
}

// Private state cannot be copied, so it is changed as it is read.
function facade(instance) {
  return new Proxy(instance, {
    get(target, key) {
      const item = target[key];
      const fixed = Object.getOwnPropertyDescriptor(target, key);
      if (key === "constructor" || (fixed && !fixed.configurable)) return item;
      const change = typeof key === "symbol" ? (same) => same : nudge;
      return typeof item === "function" ? (...given) => change(item.apply(target, given)) : change(item);
    },
    set: (target, key, item) => Reflect.set(target, key, item),
  });
}

function record(object) {
  const prototype = Object.getPrototypeOf(object);
  const plain = !prototype || !Object.getPrototypeOf(prototype);
  if (plain && Reflect.ownKeys(object).length === 0) return differs({ [MARK]: MARK });
  // Emitters, streams and thenables work only as themselves.
  if (typeof object.emit === "function" || typeof object.then === "function") return object;
  if (!plain && hidesState(object)) return facade(object);
  // Of a JSX element, only what it shows is changed.
  const kept = (key) => (object.$$typeof ? key !== "props" : key === "ref");
  const copy = Object.create(prototype);
  copies.set(object, copy);
  if (copyProperties(object, copy, (item, key) => (kept(key) ? item : nudge(item)))) return copy;
  copies.set(object, object);
  return object;
}

function nudge(thing) {
  if (typeof thing === "boolean") return differs(!thing);
  if (typeof thing === "number") return differs(number(thing));
  if (typeof thing === "bigint") return differs(thing * BigInt(2) + BigInt(thing < 0 ? -7 : 7));
  if (typeof thing === "string") return differs(text(thing));
  if (typeof thing !== "object" || thing === null) return thing;
  if (copies.has(thing)) return copies.get(thing);
  if (Array.isArray(thing)) return list(thing);
  if (isError(thing)) {
    const message = text(String(thing.message));
    return errorLike(thing, Object.getPrototypeOf(thing), thing.name, message, nudge);
  }
  if (ArrayBuffer.isView(thing) && thing.length) return differs(thing.map(nudge));
  switch (tagOf(thing)) {
    case "Object":
      return record(thing);
    case "Promise":
      return thing.then(nudge);
    case "Map":
      return map(thing);
    case "Set":
      return set(thing);
    case "Date": // Every field moves: 400 days, an hour, a minute and a second.
      return differs(new Date((thing.getTime() || 0) + 34563661001));
    case "RegExp":
      return differs(new RegExp(MARK, thing.flags));
    case "URL":
    case "URLSearchParams":
    case "Headers":
    case "Response":
      return facade(thing);
    default:
      return thing;
  }
}

if (how === "fill") return value === null || value === undefined ? differs(MARK) : value;
if (how === "nudge") return nudge(value);
if (!isError(value)) return value;
class UnrelatedError extends Error {}
return errorLike(value, UnrelatedError.prototype, "UnrelatedError", value.message, (same) => same);
