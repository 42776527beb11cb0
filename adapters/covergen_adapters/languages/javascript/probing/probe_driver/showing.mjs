// Writes a result as the code that a spec compares it with.
import { stripVTControlCharacters } from 'node:util';
import { world } from './guards.mjs';

const LONGEST = 400;
const MOST_ITEMS = 24;
const DEEPEST = 5;
const EXACT_DIGITS = 12;

class Unwritable extends Error {}

const isPlain = (value) => Object.getPrototypeOf(value) === Object.prototype;
// A dictionary may be made from any prototype that is no class's, as by `Object.create(Object.create(null))`.
const isData = (value) => !(value instanceof Object) || Object.getPrototypeOf(value).constructor === Object;
const keyOf = (key) => (key === '__proto__' ? '["__proto__"]' : /^[A-Za-z_$][\w$]*$/.test(key) ? key : stringOf(key));
const hasColour = (text) => world.usesColour && text.includes('\u001B[');
const escaped = (char) => `\\u${char.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`;
const stringOf = (text) => JSON.stringify(text).replace(/[\u007F-\u00A0\u00AD\u200B-\u200F\u2028-\u202F\uFEFF]/g, escaped);

/** `notes.loose` is set where the text has only the public data of some object. */
function literal(value, notes, depth = 0) {
  if (typeof value === 'string') {
    if (hasColour(value)) throw new Unwritable();
    if (value === notes.dir) return 'dir';
    return value.startsWith(`${notes.dir}/`) ? `join(dir, ${stringOf(value.slice(notes.dir.length + 1))})` : stringOf(value);
  }
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'function' || typeof value === 'symbol' || depth > DEEPEST) throw new Unwritable();
  if (value === null || typeof value !== 'object') return Object.is(value, -0) ? '-0' : String(value);
  const inner = (item) => literal(item, notes, depth + 1);
  const list = (items) => {
    if (items.length > MOST_ITEMS) throw new Unwritable();
    return `[${Array.from(items, inner).join(', ')}]`;
  };
  if (Array.isArray(value)) {
    if (Object.keys(value).length !== value.length) throw new Unwritable();
    return list(value);
  }
  if (value instanceof Date) return `new Date("${value.toISOString()}")`;
  if (value instanceof RegExp) return String(value);
  if (value instanceof Map || value instanceof Set) return `new ${value instanceof Map ? 'Map' : 'Set'}(${list([...value])})`;
  if (Buffer.isBuffer(value)) return `Buffer.from(${list(value)})`;
  if (ArrayBuffer.isView(value)) return `new ${value.constructor.name}(${list(value)})`;
  return objectLiteral(value, notes, inner);
}

function objectLiteral(value, notes, inner) {
  const isShown = (key) => typeof value[key] !== 'function' && (isData(value) || !key.startsWith('_'));
  const keys = Object.keys(value).filter(isShown);
  const lacksKeys = keys.length < Object.keys(value).length;
  // node:assert has no partial match, but a structured clone drops classes and symbols.
  if ((notes.strict && lacksKeys) || (keys.length === 0 && (lacksKeys || !isData(value)))) throw new Unwritable();
  notes.loose ||= lacksKeys || (notes.strict ? !isPlain(value) : !isData(value)) || Object.getOwnPropertySymbols(value).length > 0;
  return keys.length ? `{ ${keys.map((key) => `${keyOf(key)}: ${inner(value[key])}`).join(', ')} }` : '{}';
}

/** Ways to look at a value, best first. An instance's own account of itself beats its fields. */
function* viewsOf(value) {
  const isInstance = value && Object.prototype.toString.call(value) === '[object Object]' && !isData(value);
  if (isInstance && typeof value.toJSON === 'function') yield ['{}.toJSON()', () => value.toJSON()];
  if (isInstance && value.toString && value.toString !== Object.prototype.toString) yield ['String({})', () => String(value)];
  yield ['', () => value];
  if (typeof value === 'string') yield ['stripVTControlCharacters({})', () => stripVTControlCharacters(value)];
  if (Array.isArray(value) && value.flat().some((item) => typeof item === 'string' && hasColour(item)))
    yield ['stripVTControlCharacters({}.join("\\n"))', () => stripVTControlCharacters(value.join('\n'))];
  if (value instanceof URL || value instanceof URLSearchParams || value instanceof Error) yield ['String({})', () => String(value)];
  if (value?.[Symbol.iterator] && typeof value === 'object') yield ['[...{}]', () => firstItems(value)];
}

function firstItems(iterable) {
  const items = [];
  for (const item of iterable) if (items.push(item) > MOST_ITEMS) break;
  return items;
}

function comparison(value, settings) {
  // The last digits of a long fraction differ from one engine to the next.
  const isLong = typeof value === 'number' && value !== Number(value.toPrecision(EXACT_DIGITS));
  if (isLong && Math.abs(value) > 1e-3 && Math.abs(value) < 1e9) return { how: 'close', text: String(Number(value.toFixed(6))) };
  const notes = { ...settings, loose: false };
  const text = literal(value, notes);
  return { how: notes.loose ? 'like' : Object(value) === value ? 'equal' : 'same', text };
}

/** `{how, text, view}`, or null for a value that no short assertion can pin. */
export function expectationOf(value, settings) {
  for (const [view, look] of viewsOf(value)) {
    try {
      const found = comparison(look(), settings);
      if (found.text.length <= LONGEST) return { ...found, view };
    } catch {
      continue;
    }
  }
  return null;
}
