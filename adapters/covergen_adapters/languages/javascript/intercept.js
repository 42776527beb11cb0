// The body of a function that gives the interceptor. `Language.intercepted` says what it must do.
"use strict";

// A source may be a module of either kind, so neither `import` nor `require` is sure to work.
if (!globalThis.process?.getBuiltinModule) return (number, values, body) => body();
const { appendFileSync, readFileSync } = process.getBuiltinModule("fs");
const folder = "FOLDER";
const [stepText, field, ...aimed] = readFileSync(`${folder}/aim`, "utf8").split("\t");
const step = Number(stepText);
const logged = new Set();
const tagOf = (thing) => Object.prototype.toString.call(thing).slice(8, -1);

// Getters are left out, since they are the project's code.
function fieldsOf(object) {
  const all = Object.entries(Object.getOwnPropertyDescriptors(object));
  return all.filter(([, p]) => p.enumerable && "value" in p).map(([key, p]) => [key, p.value]);
}

function shown(value, depth = 0) {
  const inner = (item) => shown(item, depth + 1);
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "function") return "function";
  if (Object(value) !== value) return String(value);
  if (depth > 3) return "...";
  const tag = tagOf(value);
  if (["Array", "Map", "Set"].includes(tag)) return `[${[...value].slice(0, 20).map(inner).join(", ")}]`;
  if (tag !== "Object") return JSON.stringify(String(value));
  return `{${fieldsOf(value).slice(0, 20).map(([key, item]) => `${key}: ${inner(item)}`).join(", ")}}`;
}

function text(values) {
  try {
    const all = values.map((value) => shown(value)).join(", ");
    return [...all.replace(/[\t\n\r]/g, " ")].slice(0, 1000).join("");
  } catch {
    return "?";
  }
}

function varied(value, within, depth = 0) {
  const inner = (item, key) => varied(item, within || key === field, depth + 1);
  if (depth > 3) return value;
  if (Array.isArray(value)) {
    if (within && step === 2) return [...value, value[value.length - 1]];
    return within && step === 3 ? [...value].reverse() : value.map((item) => inner(item));
  }
  if (tagOf(value) === "Object") {
    const copy = Object.create(Object.getPrototypeOf(value), Object.getOwnPropertyDescriptors(value));
    if (within && step === 2) Reflect.set(copy, "covergen", 1);
    else for (const [key, item] of fieldsOf(value)) Reflect.set(copy, key, inner(item, key));
    return copy;
  }
  if (!within) return value;
  if (typeof value === "number") return value + (step === 3 ? -1 : Math.min(step, 1));
  if (step < 1) return value;
  if (typeof value === "string") return ["xxx", `${value} `, `x${value}`, value.toUpperCase()][step - 1];
  return typeof value === "boolean" ? !value : (value ?? "xxx");
}

function ended(call, value, failed) {
  const isAimed = call === aimed.join("\t");
  if (isAimed && !failed) value = varied(value, !field);
  else if (isAimed && step === 2) Reflect.set(Object(value), "message", "xxx");
  else if (isAimed) [value, failed] = step === 3 ? [new Error(value?.message), true] : [undefined, false];
  const line = (isAimed || !step) && `${call}\t${failed ? "error " : ""}${text([value])}\n`;
  if (line && !logged.has(line)) appendFileSync(`${folder}/calls`, line);
  logged.add(line);
  if (failed) throw value;
  return value;
}

return (number, values, body) => {
  const call = `${number}\t${text(values)}`;
  let value;
  try {
    value = body();
  } catch (error) {
    return ended(call, error, true);
  }
  if (tagOf(value) !== "Promise") return ended(call, value, false);
  return value.then((result) => ended(call, result, false), (error) => ended(call, error, true));
};
