// Appended to a source whose `changed` and `tripped` are the identity with a mutant in it.
const assert = require("node:assert/strict");
const { inspect } = require("node:util");

let alarms = 0;
process.on("unhandledRejection", () => alarms++);
process.on("exit", () => assert.equal(alarms, values.length + 6, "a caught tripwire still shows"));

class Point {
  x = 1;
}
class Secret {
  #n = 1;
  get n() {
    return this.#n;
  }
  twice() {
    return this.#n * 2;
  }
}
const cycle = { n: 1 };
cycle.self = cycle;

const values = [
  ...[1, -1, 0.001, Infinity, 5n, "a-Z9", " ", [1], [[]], new Point(), cycle, Object.freeze({ a: "x" })],
  ...[new Map([["k", 1]]), new Set([1]), new Date(0), Buffer.from("a"), /a/, new RangeError("no")],
];
for (const value of [...values, 0, NaN, "", true, [], {}]) {
  const before = inspect(value);
  assert.notDeepEqual(changed(value), value, before);
  assert.equal(changed(value).constructor, value.constructor, before);
  assert.deepEqual(changed(value), changed(value), before);
  assert.equal(inspect(value), before);
  assert.throws(() => tripped(value), /covergen/, before);
}
for (const value of values) assert.ok(changed(value), inspect(value));
for (const value of [null, undefined, Math.abs, { run() {}, next: null }, [].values()]) {
  assert.equal(changed(value), value);
  assert.equal(tripped(value), value);
}
assert.ok(changed(-1) < -2 && changed(0.001) > 1);
assert.doesNotMatch(changed("total: 12"), /total|:|12/);
assert.deepEqual(Object.keys(changed({ a: 1, b: null })), ["a", "b"]);
assert.ok(changed(new Secret()).n !== 1 && changed(new Secret()).twice() !== 2);
changed(Promise.resolve(1)).then((value) => console.log(value));
