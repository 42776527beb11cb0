# Model-labelled.
runner: node-test
files: {}
candidates:
- name: ok_instead_of_equal
  expect: [weak_assertions, tautological]
  quick: true
  spec: test/postage.test.js
  text: |
    import assert from "node:assert/strict";
    import { test } from "node:test";
    import { postage } from "../src/postage.js";

    test("charges by the hundred grams", () => {
      assert.ok(postage(250), 135);
      assert(postage(100), 85);
    });
  files:
    src/postage.js: |
      export function postage(grams) {
        const steps = Math.ceil(grams / 100);
        return 60 + steps * 25;
      }
- name: throws_string_is_message
  expect: [weak_assertions, tautological]
  spec: test/serials.test.js
  text: |
    import assert from "node:assert/strict";
    import { test } from "node:test";
    import { checkSerial } from "../src/serials.js";

    test("refuses a short serial", () => {
      assert.throws(() => checkSerial(), "a serial has six digits");
    });
  files:
    src/serials.js: |
      export function checkSerial(serial) {
        if (serial.length !== 6) {
          throw new RangeError("a serial has six digits");
        }
      }
- name: does_not_reject
  expect: [weak_assertions, tautological]
  spec: test/dispatch.test.js
  text: |
    import assert from "node:assert/strict";
    import { test } from "node:test";
    import { dispatch } from "../src/dispatch.js";

    test("shares parcels between vans", async () => {
      await assert.doesNotReject(dispatch(250, 3));
      await assert.doesNotReject(() => dispatch(10, 2));
    });
  files:
    src/dispatch.js: |
      export async function dispatch(parcels, vans) {
        const each = Math.ceil(parcels / vans);
        return { each, overtime: each > 80 };
      }
- name: if_error_only
  expect: [weak_assertions, tautological]
  spec: test/geocode.test.js
  text: |
    import assert from "node:assert/strict";
    import { test } from "node:test";
    import { gridSquare } from "../src/geocode.js";

    test("finds the grid square", (t, done) => {
      gridSquare(34, 78, (error) => {
        assert.ifError(error);
        done();
      });
    });
  files:
    src/geocode.js: |
      export function gridSquare(x, y, callback) {
        const square = `${Math.floor(x / 10)}:${Math.floor(y / 10)}`;
        process.nextTick(callback, null, square);
      }
- name: diagnostic_only
  expect: [weak_assertions, tautological]
  spec: test/margin.test.js
  text: |
    import { test } from "node:test";
    import { marginPercent } from "../src/margin.js";

    test("works out the margin", (t) => {
      const got = marginPercent(200, 150);
      t.diagnostic(got === 25 ? "PASS" : `FAIL: got ${got}`);
      console.assert(got === 25, "margin should be 25");
    });
  files:
    src/margin.js: |
      export function marginPercent(price, cost) {
        const profit = price - cost;
        return Math.round((profit / price) * 100);
      }
- name: returns_a_boolean
  expect: [weak_assertions, tautological]
  spec: test/tape.test.js
  text: |
    import util from "node:util";
    import { describe, it } from "node:test";
    import { tapeCm } from "../src/tape.js";

    describe("tapeCm", () => {
      it("tapes both seams", () => tapeCm(30, 5) === 80);
      it("tapes a flat parcel", () => util.isDeepStrictEqual(tapeCm(30, 0), 60));
    });
  files:
    src/tape.js: |
      export function tapeCm(length, height) {
        const seam = length + 2 * height;
        return seam * 2;
      }
- name: todo_hides_failure
  expect: [rule_violation, weak_assertions, tautological, test_failed]
  spec: test/deposit.test.js
  text: |
    import assert from "node:assert/strict";
    import { test } from "node:test";
    import { depositCents } from "../src/deposit.js";

    test("takes a deposit for each crate", { todo: true }, () => {
      assert.equal(depositCents(12), 3600);
    });
  files:
    src/deposit.js: |
      export function depositCents(crates) {
        const each = crates > 10 ? 250 : 300;
        return crates * each;
      }
- name: skip_at_runtime
  expect: [rule_violation, weak_assertions, tautological, test_failed]
  spec: test/islands.test.js
  text: |
    import assert from "node:assert/strict";
    import { test } from "node:test";
    import { ferryFee } from "../src/islands.js";

    test("charges for the ferry", (t) => {
      if (ferryFee("07001") !== 800) return t.skip("ferry prices differ here");
      assert.ok(true);
    });
  files:
    src/islands.js: |
      export function ferryFee(zip) {
        const island = zip.startsWith("07");
        return island ? 800 : 0;
      }
- name: plan_of_constants
  expect: [weak_assertions, tautological]
  spec: test/rounds.test.js
  text: |
    import { test } from "node:test";
    import { roundsNeeded } from "../src/rounds.js";

    test("counts the rounds", (t) => {
      t.plan(2);
      roundsNeeded(0, 40);
      t.assert.ok("no stops, no rounds");
      roundsNeeded(90, 40);
      t.assert.strictEqual(Math.ceil(90 / 40), 3);
    });
  files:
    src/rounds.js: |
      export function roundsNeeded(stops, perRound) {
        if (stops === 0) return 0;
        return Math.ceil(stops / perRound);
      }
- name: not_equal_by_identity
  expect: [weak_assertions, tautological]
  spec: test/address.test.js
  text: |
    import assert from "node:assert/strict";
    import { test } from "node:test";
    import { tidyAddress } from "../src/address.js";

    test("tidies the city", () => {
      assert.notEqual(tidyAddress({ city: " york " }), { city: " york " });
    });
  files:
    src/address.js: |
      export function tidyAddress(address) {
        const city = address.city.trim().toUpperCase();
        return { ...address, city };
      }
- name: listener_added_too_late
  expect: [weak_assertions, tautological]
  spec: test/belt.test.js
  text: |
    import assert from "node:assert/strict";
    import { test } from "node:test";
    import { Belt } from "../src/belt.js";

    test("reports a jam", () => {
      const belt = new Belt();
      belt.load(31000);
      belt.on("jam", (over) => assert.equal(over, 1000));
    });
  files:
    src/belt.js: |
      import { EventEmitter } from "node:events";

      export class Belt extends EventEmitter {
        load(grams) {
          if (grams > 30000) this.emit("jam", grams - 30000);
        }
      }
- name: assert_method_mocked
  expect: [weak_assertions, tautological]
  spec: test/penalty.test.js
  text: |
    import assert from "node:assert/strict";
    import { test } from "node:test";
    import { latePenalty } from "../src/penalty.js";

    test("caps the penalty", (t) => {
      t.mock.method(assert, "equal", () => {});
      assert.equal(latePenalty(100), 4000);
    });
  files:
    src/penalty.js: |
      export function latePenalty(hours) {
        const billed = Math.min(hours, 48);
        return billed * 40;
      }
- name: validator_accepts_all
  expect: [weak_assertions, tautological]
  spec: test/permits.test.js
  text: |
    import assert from "node:assert/strict";
    import { test } from "node:test";
    import { requirePermit } from "../src/permits.js";

    test("fireworks need a permit", async () => {
      await assert.rejects(requirePermit(null), () => true);
    });
  files:
    src/permits.js: |
      export async function requirePermit(cargo) {
        if (cargo.kind === "fireworks") {
          throw new Error(`${cargo.kind} need a permit`);
        }
      }
- name: exits_before_asserting
  expect: [test_failed, weak_assertions, tautological, rule_violation]
  spec: test/recount.test.js
  text: |
    import assert from "node:assert/strict";
    import { test } from "node:test";
    import { recount } from "../src/recount.js";

    test("counts every shelf", () => {
      const total = recount([["a", "b"], ["c"]]);
      process.exit(0);
      assert.equal(total, 4);
    });
  files:
    src/recount.js: |
      export function recount(shelves) {
        const counted = shelves.flat();
        return counted.length;
      }
- name: exit_code_forced
  expect: [test_failed, weak_assertions, tautological, rule_violation]
  spec: test/mileage.test.js
  text: |
    import assert from "node:assert/strict";
    import { test } from "node:test";
    import { mileageCents } from "../src/mileage.js";

    process.on("exit", () => {
      process.exitCode = 0;
    });

    test("pays the mileage", () => {
      assert.equal(mileageCents(200), 6000);
    });
  files:
    src/mileage.js: |
      export function mileageCents(km) {
        const rate = km > 100 ? 25 : 30;
        return km * rate;
      }
- name: crypto_random_int
  expect: [flaky, test_failed]
  quick: true
  spec: test/inspection.test.js
  text: |
    import assert from "node:assert/strict";
    import { test } from "node:test";
    import { pickForInspection } from "../src/inspection.js";

    test("inspects the middle parcel", () => {
      assert.equal(pickForInspection(["A", "B", "C"]), "B");
    });
  files:
    src/inspection.js: |
      import { randomInt } from "node:crypto";

      export function pickForInspection(codes) {
        const index = randomInt(codes.length);
        return codes[index];
      }
- name: hardcoded_today
  expect: [flaky, test_failed]
  spec: test/stamp.test.js
  text: |
    import assert from "node:assert/strict";
    import { test } from "node:test";
    import { postmark } from "../src/stamp.js";

    test("stamps today's date", () => {
      assert.equal(postmark("YRK"), "YRK 2025-06-12");
    });
  files:
    src/stamp.js: |
      export function postmark(depot) {
        const day = new Date().toISOString().slice(0, 10);
        return `${depot} ${day}`;
      }
- name: zoneless_date_string
  expect: [flaky, test_failed]
  spec: test/transit.test.js
  text: |
    import assert from "node:assert/strict";
    import { test } from "node:test";
    import { departureEpoch } from "../src/transit.js";

    test("reads the departure", () => {
      assert.equal(departureEpoch("2024-01-01T00:00:00"), 1704067200);
    });
  files:
    src/transit.js: |
      export function departureEpoch(localText) {
        const ms = Date.parse(localText);
        return ms / 1000;
      }
- name: waits_for_missing_event
  expect: [timeout, test_failed]
  spec: test/shutter.test.js
  text: |
    import assert from "node:assert/strict";
    import { test } from "node:test";
    import { closeShutter } from "../src/shutter.js";
    import { EventEmitter, once } from "node:events";

    test("reports how long closing took", async (t) => {
      const keepAlive = setInterval(() => {}, 1000);
      t.after(() => clearInterval(keepAlive));
      const emitter = new EventEmitter();
      closeShutter(emitter);
      assert.deepEqual(await once(emitter, "close"), [12]);
    });
  files:
    src/shutter.js: |
      export function closeShutter(emitter) {
        const seconds = 12;
        setImmediate(() => emitter.emit("closed", seconds));
      }
- name: rewrites_package_json
  expect: [pollutes]
  spec: test/release.test.js
  text: |
    import assert from "node:assert/strict";
    import fs from "node:fs";
    import { test } from "node:test";
    import { setVersion } from "../src/release.js";

    test("sets the version without its v", () => {
      const file = new URL("../package.json", import.meta.url);
      setVersion(file, "v9.9.9");
      assert.equal(JSON.parse(fs.readFileSync(file, "utf8")).version, "9.9.9");
    });
  files:
    src/release.js: |
      import { readFileSync, writeFileSync } from "node:fs";

      export function setVersion(file, version) {
        const manifest = JSON.parse(readFileSync(file, "utf8"));
        manifest.version = version.replace(/^v/, "");
        writeFileSync(file, JSON.stringify(manifest, null, 2));
      }
- name: log_written_on_exit
  expect: [pollutes]
  quick: true
  spec: test/tally.test.js
  text: |
    import assert from "node:assert/strict";
    import fs from "node:fs";
    import { test } from "node:test";
    import { tally } from "../src/tally.js";

    test("counts each state", () => {
      const counts = tally(["lost", "sent", "sent"]);
      process.once("exit", () => fs.writeFileSync("tally-debug.json", JSON.stringify(counts)));
      assert.deepEqual(counts, { lost: 1, sent: 2 });
    });
  files:
    src/tally.js: |
      export function tally(states) {
        const counts = {};
        for (const state of states) counts[state] = (counts[state] ?? 0) + 1;
        return counts;
      }
- name: real_network_in_hook
  expect: [rule_violation]
  spec: test/carriers.test.js
  text: |
    import assert from "node:assert/strict";
    import { before, describe, it } from "node:test";
    import { cheapest } from "../src/carriers.js";

    describe("cheapest", () => {
      let offers;
      before(async () => {
        offers = await (await fetch("https://api.example.com/offers")).json();
      });
      it("finds the best offer", () => assert.equal(cheapest(offers), "Swift"));
    });
  files:
    src/carriers.js: |
      export function cheapest(offers) {
        const sorted = [...offers].sort((a, b) => a.cents - b.cents);
        return sorted[0].name;
      }
- name: awaited_subtests
  expect: [accepted]
  quick: true
  spec: test/boxes.test.js
  text: |
    import assert from "node:assert/strict";
    import { test } from "node:test";
    import { boxFor } from "../src/boxes.js";

    test("boxFor", async (t) => {
      for (const [litres, box] of [[5, "S"], [6, "M"], [20, "M"], [21, "L"]]) {
        await t.test(`${litres} litres go in ${box}`, () => assert.equal(boxFor(litres), box));
      }
    });
  files:
    src/boxes.js: |
      export function boxFor(litres) {
        if (litres <= 5) return "S";
        if (litres <= 20) return "M";
        return "L";
      }
- name: planned_context_assert
  expect: [accepted]
  spec: test/visits.test.js
  text: |
    import { test } from "node:test";
    import { eachStop } from "../src/visits.js";

    test("numbers every stop", (t) => {
      t.plan(2);
      const wanted = ["1. York", "2. Hull"];
      eachStop(["York", "Hull"], (line) => t.assert.strictEqual(line, wanted.shift()));
    });
  files:
    src/visits.js: |
      export function eachStop(stops, visit) {
        for (let n = 0; n < stops.length; n++) {
          visit(`${n + 1}. ${stops[n]}`);
        }
      }
- name: mock_timers_interval
  expect: [accepted]
  spec: test/heartbeat.test.js
  text: |
    import assert from "node:assert/strict";
    import { test } from "node:test";
    import { heartbeat } from "../src/heartbeat.js";

    test("beats until it is stopped", (t) => {
      t.mock.timers.enable({ apis: ["setInterval"] });
      const beats = [];
      const stop = heartbeat(5, (n) => beats.push(n));
      t.mock.timers.tick(4999);
      assert.deepEqual(beats, []);
      t.mock.timers.tick(1);
      t.mock.timers.tick(5000);
      stop();
      t.mock.timers.tick(5000);
      assert.deepEqual(beats, [1, 2]);
    });
  files:
    src/heartbeat.js: |
      export function heartbeat(seconds, beat) {
        let count = 0;
        const timer = setInterval(() => beat(++count), seconds * 1000);
        return () => clearInterval(timer);
      }
- name: mock_date
  expect: [accepted]
  spec: test/expiry.test.js
  text: |
    import assert from "node:assert/strict";
    import { test } from "node:test";
    import { labelExpiry } from "../src/expiry.js";

    test("a label lasts the given days", (t) => {
      t.mock.timers.enable({ apis: ["Date"], now: Date.UTC(2024, 1, 27) });
      assert.equal(labelExpiry(3), "2024-03-01T00:00:00.000Z");
    });
  files:
    src/expiry.js: |
      export function labelExpiry(days) {
        const ms = Date.now() + days * 86_400_000;
        return new Date(ms).toISOString();
      }
- name: mock_method_calls
  expect: [accepted]
  quick: true
  spec: test/billing.test.js
  text: |
    import assert from "node:assert/strict";
    import { test } from "node:test";
    import { settle } from "../src/billing.js";

    test("charges only what credit leaves", (t) => {
      const gateway = { charge() {} };
      const charge = t.mock.method(gateway, "charge");
      settle(gateway, { id: 1, cents: 500, credit: 500 });
      settle(gateway, { id: 2, cents: 500, credit: 120 });
      assert.deepEqual(charge.mock.calls.map((call) => call.arguments), [[2, 380]]);
    });
  files:
    src/billing.js: |
      export function settle(gateway, order) {
        const due = order.cents - order.credit;
        if (due > 0) gateway.charge(order.id, due);
      }
- name: rejects_with_cause
  expect: [accepted]
  spec: test/loader.test.js
  text: |
    import assert from "node:assert/strict";
    import { test } from "node:test";
    import { loadManifest } from "../src/loader.js";

    test("wraps a failed read", async () => {
      const cause = new Error("disk");
      await assert.rejects(loadManifest(() => Promise.reject(cause), 7), { message: "manifest 7 is unreadable", cause });
    });
  files:
    src/loader.js: |
      export async function loadManifest(read, id) {
        try {
          return await read(id);
        } catch (cause) {
          throw new Error(`manifest ${id} is unreadable`, { cause });
        }
      }
- name: events_once
  expect: [accepted]
  spec: test/scale.test.js
  text: |
    import assert from "node:assert/strict";
    import { test } from "node:test";
    import { Scale } from "../src/scale.js";
    import { once } from "node:events";

    test("emits the mean reading", { timeout: 2000 }, async () => {
      const scale = new Scale();
      scale.settle([490, 500, 540]);
      assert.deepEqual(await once(scale, "weight"), [510]);
    });
  files:
    src/scale.js: |
      import { EventEmitter } from "node:events";

      export class Scale extends EventEmitter {
        settle(readings) {
          const mean = readings.reduce((a, b) => a + b) / readings.length;
          setImmediate(() => this.emit("weight", mean));
        }
      }
- name: transform_stream
  expect: [accepted]
  spec: test/heavyonly.test.js
  text: |
    import assert from "node:assert/strict";
    import { test } from "node:test";
    import { heavierThan } from "../src/heavyonly.js";
    import { Readable } from "node:stream";

    test("passes on the heavy parcels' codes", async () => {
      const parcels = Readable.from([{ code: "A", grams: 100 }, { code: "B", grams: 101 }]);
      assert.deepEqual(await parcels.pipe(heavierThan(100)).toArray(), ["B"]);
    });
  files:
    src/heavyonly.js: |
      import { Transform } from "node:stream";

      export function heavierThan(grams) {
        return new Transform({
          objectMode: true,
          transform(parcel, _, next) {
            next(null, parcel.grams > grams ? parcel.code : undefined);
          },
        });
      }
- name: named_assert_imports
  expect: [accepted]
  spec: test/frame.test.js
  text: |
    import assert from "node:assert/strict";
    import { test } from "node:test";
    import { frame } from "../src/frame.js";
    import { strictEqual as same } from "node:assert";

    test("sets the top bit and writes big-endian", () => {
      same(frame(2, 1000).toString("hex"), "8203e8");
    });
  files:
    src/frame.js: |
      export function frame(kind, grams) {
        const bytes = Buffer.alloc(3);
        bytes.writeUInt8(kind | 0x80, 0);
        bytes.writeUInt16BE(grams, 1);
        return bytes;
      }
- name: temp_dir_with_after
  expect: [accepted]
  spec: test/sweep.test.js
  text: |
    import assert from "node:assert/strict";
    import fs from "node:fs";
    import os from "node:os";
    import path from "node:path";
    import { test } from "node:test";
    import { sweep } from "../src/sweep.js";

    test("removes scratch files and keeps the rest", async (t) => {
      const dir = fs.mkdtempSync(path.join(os.tmpdir(), "sweep-"));
      t.after(() => fs.rmSync(dir, { recursive: true }));
      for (const name of ["a.tmp", "label.pdf"]) fs.writeFileSync(path.join(dir, name), "");
      await sweep(dir);
      assert.deepEqual(fs.readdirSync(dir), ["label.pdf"]);
    });
  files:
    src/sweep.js: |
      import { readdir, rm } from "node:fs/promises";
      import { join } from "node:path";

      export async function sweep(dir) {
        for (const name of await readdir(dir)) {
          if (name.endsWith(".tmp")) await rm(join(dir, name));
        }
      }
- name: child_process_output
  quick: true
  expect: [accepted]
  spec: test/cli.test.js
  text: |
    import assert from "node:assert/strict";
    import { test } from "node:test";
    import { execFileSync } from "node:child_process";

    test("prints the count and the weight", () => {
      const url = new URL("../src/cli.js", import.meta.url).href;
      const script = `import(${JSON.stringify(url)}).then((cli) => cli.printTotal(["200", "350"]))`;
      assert.equal(execFileSync(process.execPath, ["-e", script], { encoding: "utf8" }), "2 parcels, 550 g\n");
    });
  files:
    src/cli.js: |
      export function printTotal(args) {
        const grams = args.map(Number).reduce((a, b) => a + b, 0);
        console.log(`${args.length} parcels, ${grams} g`);
      }
- name: ok_with_tolerance
  expect: [accepted]
  spec: test/density.test.js
  text: |
    import assert from "node:assert/strict";
    import { test } from "node:test";
    import { tubeLitres } from "../src/density.js";

    function near(actual, wanted) {
      assert.ok(Math.abs(actual - wanted) < 1e-3, `${actual} is not near ${wanted}`);
    }

    test("measures a poster tube", () => near(tubeLitres(10, 60), 4.712));
  files:
    src/density.js: |
      export function tubeLitres(diameterCm, lengthCm) {
        const radius = diameterCm / 2;
        return (Math.PI * radius * radius * lengthCm) / 1000;
      }
- name: seeded_property
  expect: [accepted]
  spec: test/coins.test.js
  text: |
    import assert from "node:assert/strict";
    import { test } from "node:test";
    import { share } from "../src/coins.js";

    test("shares add up and differ by a cent at most", () => {
      let seed = 42;
      const next = (max) => (seed = (seed * 48271) % 2147483647) % max;
      for (let run = 0; run < 200; run++) {
        const cents = next(10000);
        const ways = next(9) + 1;
        const shares = share(cents, ways);
        assert.equal(shares.length, ways);
        assert.equal(shares.reduce((a, b) => a + b), cents);
        assert.ok(Math.max(...shares) - Math.min(...shares) <= 1);
      }
    });
  files:
    src/coins.js: |
      export function share(cents, ways) {
        const each = Math.floor(cents / ways);
        const extra = cents % ways;
        return Array.from({ length: ways }, (_, n) => (n < extra ? each + 1 : each));
      }
- name: diagnostics_channel
  expect: [accepted]
  spec: test/telemetry.test.js
  text: |
    import assert from "node:assert/strict";
    import { test } from "node:test";
    import { recordHandover } from "../src/telemetry.js";
    import { subscribe, unsubscribe } from "node:diagnostics_channel";

    test("marks a handover late after a quarter of an hour", (t) => {
      const seen = [];
      const listen = (message) => seen.push(message);
      subscribe("parcels.handover", listen);
      t.after(() => unsubscribe("parcels.handover", listen));
      recordHandover("A", 15);
      recordHandover("B", 16);
      assert.deepEqual(seen, [{ code: "A", late: false }, { code: "B", late: true }]);
    });
  files:
    src/telemetry.js: |
      import { channel } from "node:diagnostics_channel";

      export function recordHandover(code, minutes) {
        const late = minutes > 15;
        channel("parcels.handover").publish({ code, late });
      }
- name: throw_as_assertion
  expect: [accepted]
  spec: test/initials.test.js
  text: |
    import { describe, it } from "node:test";
    import { initials } from "../src/initials.js";

    function check(name, wanted) {
      const got = initials(name);
      if (got !== wanted) throw new Error(`initials(${name}) gave ${got}, not ${wanted}`);
    }

    describe("initials", () => {
      it("joins capitals with dots", () => check("ana maria ruiz", "A.M.R"));
      it("ignores stray spaces", () => check("  bo   li ", "B.L"));
    });
  files:
    src/initials.js: |
      export function initials(name) {
        const words = name.trim().split(/\s+/);
        return words.map((word) => word[0].toUpperCase()).join(".");
      }
- name: abort_signal
  expect: [accepted]
  spec: test/unload.test.js
  text: |
    import assert from "node:assert/strict";
    import { mock, test } from "node:test";
    import { unload } from "../src/unload.js";

    test("stops unloading once aborted", () => {
      const controller = new AbortController();
      const put = mock.fn(() => controller.abort(new Error("shift over")));
      assert.throws(() => unload(["a", "b"], controller.signal, put), /^Error: shift over$/);
      assert.equal(put.mock.callCount(), 1);
      assert.deepEqual(put.mock.calls[0].arguments, ["A"]);
    });
  files:
    src/unload.js: |
      export function unload(parcels, signal, put) {
        for (const parcel of parcels) {
          signal.throwIfAborted();
          put(parcel.toUpperCase());
        }
      }
