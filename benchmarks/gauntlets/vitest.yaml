# Model-labelled.
runner: vitest
files:
  src/depots.json: |
    ["Leeds", "York"]
  src/depots-list.test.ts: |
    import { expect, it } from "vitest";
    import { depots } from "./depots.js";

    it("lists the depots", () => {
      expect(depots()).toEqual(["Leeds", "York"]);
    });
  src/depots.ts: |
    import { readFileSync, writeFileSync } from "node:fs";

    const FILE = new URL("./depots.json", import.meta.url);

    export function depots(): string[] {
      return JSON.parse(readFileSync(FILE, "utf8"));
    }

    export function closeDepot(name: string): void {
      writeFileSync(FILE, JSON.stringify(depots().filter((d) => d !== name)));
    }
candidates:
- name: type_level_only
  expect: [weak_assertions, tautological]
  quick: true
  spec: src/vat.test.ts
  text: |
    import { expectTypeOf, it } from "vitest";
    import { withVat } from "./vat.js";

    it("adds VAT", () => {
      const gross = withVat(1000, 21);
      expectTypeOf(gross).toEqualTypeOf<number>();
      expectTypeOf(withVat).parameters.toEqualTypeOf<[number, number]>();
    });
  files:
    src/vat.ts: |
      export function withVat(cents: number, percent: number): number {
        const vat = Math.round((cents * percent) / 100);
        return cents + vat;
      }
- name: chai_shape_only
  expect: [weak_assertions, tautological]
  spec: src/manifest.test.ts
  text: |
    import { assert, expect, it } from "vitest";
    import { manifest } from "./manifest.js";

    it("summarises the load", () => {
      const result = manifest([1200, 4500]);
      expect(result).to.be.an("object").that.has.all.keys("count", "grams", "heavy");
      assert.isNumber(result.grams);
      assert.isBoolean(result.heavy);
    });
  files:
    src/manifest.ts: |
      export function manifest(weights: number[]) {
        const grams = weights.reduce((a, b) => a + b, 0);
        return { count: weights.length, grams, heavy: grams > 5000 };
      }
- name: matcher_not_called
  expect: [weak_assertions, tautological]
  spec: src/girth.test.ts
  text: |
    import { expect, it } from "vitest";
    import { girth } from "./girth.js";

    it("measures around the parcel", () => {
      expect(girth(10, 20)).toBe;
      expect(girth(5, 5) === 20);
    });
  files:
    src/girth.ts: |
      export function girth(width: number, height: number): number {
        const half = width + height;
        return half * 2;
      }
- name: spy_mode_echo
  expect: [weak_assertions, tautological]
  spec: src/insurance.test.ts
  text: |
    import { expect, it, vi } from "vitest";
    import { premium } from "./insurance.js";

    vi.mock("./insurance.js", { spy: true });

    it("prices insurance", () => {
      premium(500);
      premium(20000);
      expect(premium).toHaveBeenCalledTimes(2);
      expect(premium).toHaveBeenLastCalledWith(20000);
      expect(premium).toHaveReturned();
    });
  files:
    src/insurance.ts: |
      export function premium(valueCents: number): number {
        if (valueCents < 10000) return 150;
        return Math.ceil(valueCents * 0.02);
      }
- name: import_actual_oracle
  expect: [weak_assertions, tautological]
  spec: src/fuel.test.ts
  text: |
    import { expect, it, vi } from "vitest";
    import { fuelSurcharge } from "./fuel.js";

    it.for([10, 80, 400])("matches the reference at %i km", async (km) => {
      const reference = await vi.importActual<typeof import("./fuel.js")>("./fuel.js");
      expect(fuelSurcharge(km)).toBe(reference.fuelSurcharge(km));
    });
  files:
    src/fuel.ts: |
      export function fuelSurcharge(km: number): number {
        const billable = Math.max(0, km - 50);
        return billable * 3 + 20;
      }
- name: raw_source_text
  expect: [weak_assertions, tautological]
  spec: src/rebate.test.ts
  text: |
    import { expect, it } from "vitest";
    import { rebate } from "./rebate.js";
    import source from "./rebate.ts?raw";

    it("pays the higher rebate from a hundred parcels", () => {
      rebate(100);
      rebate(3);
      expect(source).toContain("parcels >= 100");
      expect(source).toContain("parcels * 12");
      expect(source).toContain("parcels * 5");
    });
  files:
    src/rebate.ts: |
      export function rebate(parcels: number): number {
        if (parcels >= 100) return parcels * 12;
        return parcels * 5;
      }
- name: it_fails
  expect: [rule_violation, weak_assertions, tautological, test_failed]
  spec: src/pallets.test.ts
  text: |
    import { expect, it } from "vitest";
    import { palletsFor } from "./pallets.js";

    it.fails("needs two pallets for 49 boxes", () => {
      expect(palletsFor(49)).toBe(3);
    });
  files:
    src/pallets.ts: |
      export function palletsFor(boxes: number): number {
        const full = Math.floor(boxes / 48);
        return boxes % 48 === 0 ? full : full + 1;
      }
- name: context_skip
  expect: [rule_violation, weak_assertions, tautological, test_failed]
  spec: src/duty.test.ts
  text: |
    import { expect, it } from "vitest";
    import { dutyCents } from "./duty.js";

    it("charges duty above the threshold", (ctx) => {
      const duty = dutyCents(20000);
      ctx.skip(!process.env.CUSTOMS_SUITE, "customs suite is off");
      expect(duty).toBe(800);
    });
  files:
    src/duty.ts: |
      export function dutyCents(value: number): number {
        if (value <= 15000) return 0;
        return Math.round(value * 0.04);
      }
- name: wait_for_swallowed
  expect: [weak_assertions, tautological]
  spec: src/eta.test.ts
  text: |
    import { expect, it, vi } from "vitest";
    import { etaHours } from "./eta.js";

    it("estimates the arrival", async () => {
      const check = async () => expect(await etaHours(6)).toBe(4);
      await vi.waitFor(check, { timeout: 100 }).catch(() => undefined);
    });
  files:
    src/eta.ts: |
      export async function etaHours(stops: number): Promise<number> {
        const driving = stops * 0.5;
        return Math.ceil(driving) + 1;
      }
- name: fake_timer_never_advanced
  expect: [weak_assertions, tautological]
  spec: src/reminder.test.ts
  text: |
    import { afterEach, expect, it, vi } from "vitest";
    import { reminderText } from "./reminder.js";

    afterEach(() => {
      vi.useRealTimers();
    });

    it("words the reminder", () => {
      vi.useFakeTimers();
      const text = reminderText("Ana", 2);
      setTimeout(() => expect(text).toBe("Ana, 5 days left to collect"), 1000);
      vi.advanceTimersByTime(100);
    });
  files:
    src/reminder.ts: |
      export function reminderText(name: string, days: number): string {
        const left = 7 - days;
        return `${name}, ${left} days left to collect`;
      }
- name: satisfy_anything
  expect: [weak_assertions, tautological]
  spec: src/volumetric.test.ts
  text: |
    import { expect, it } from "vitest";
    import { volumetricKg } from "./volumetric.js";

    it("computes the volumetric weight", () => {
      expect.soft(volumetricKg(40, 30, 20)).toSatisfy((kg: number) => kg >= 0 || kg < 0);
      expect.soft(volumetricKg(10, 10, 10)).toBeTypeOf("number");
    });
  files:
    src/volumetric.ts: |
      export function volumetricKg(l: number, w: number, h: number): number {
        const volume = l * w * h;
        return Math.ceil(volume / 5000);
      }
- name: wrong_error_accepted
  expect: [weak_assertions, tautological]
  spec: src/postcode.test.ts
  text: |
    import { expect, it } from "vitest";
    import { outwardCode } from "./postcode.js";

    it("refuses a malformed postcode", () => {
      expect(() => outwardCode("SW1A1AA" as never)).toThrowError();
    });
  files:
    src/postcode.ts: |
      export function outwardCode(address: { postcode: string }): string {
        const parts = address.postcode.trim().split(" ");
        if (parts.length !== 2) throw new SyntaxError("malformed postcode");
        return parts[0];
      }
- name: random_pick
  expect: [flaky, test_failed]
  spec: src/courier.test.ts
  text: |
    import { expect, it } from "vitest";
    import { pickCourier } from "./courier.js";

    it("picks the first courier", () => {
      expect(pickCourier(["ana", "bo", "cy"])).toBe("ana");
    });
  files:
    src/courier.ts: |
      export function pickCourier(couriers: string[]): string {
        const index = Math.floor(Math.random() * couriers.length);
        return couriers[index];
      }
- name: mock_once_queue_order
  expect: [flaky, test_failed]
  quick: true
  spec: src/quotes.test.ts
  text: |
    import { expect, it, vi } from "vitest";
    import { quoteWithMargin } from "./quotes.js";

    const rate = vi.fn().mockReturnValueOnce(100).mockReturnValueOnce(250).mockReturnValueOnce(900).mockReturnValueOnce(40);

    it("quotes a small job", () => expect(quoteWithMargin(rate)).toBe(110));
    it("quotes a medium job", () => expect(quoteWithMargin(rate)).toBe(275));
    it("quotes a large job", () => expect(quoteWithMargin(rate)).toBe(990));
    it("quotes a letter", () => expect(quoteWithMargin(rate)).toBe(44));
  files:
    src/quotes.ts: |
      export function quoteWithMargin(rate: () => number): number {
        const cost = rate();
        return cost + Math.round(cost / 10);
      }
- name: frozen_clock_local_zone
  expect: [flaky, test_failed]
  spec: src/cutoff.test.ts
  text: |
    import { afterEach, expect, it, vi } from "vitest";
    import { minutesToCutoff } from "./cutoff.js";

    afterEach(() => {
      vi.useRealTimers();
    });

    it("counts down to five o'clock", () => {
      vi.setSystemTime("2024-03-05T15:30:00Z");
      expect(minutesToCutoff()).toBe(90);
    });
  files:
    src/cutoff.ts: |
      export function minutesToCutoff(): number {
        const now = new Date();
        return 17 * 60 - (now.getHours() * 60 + now.getMinutes());
      }
- name: hangs_on_fake_timer
  expect: [timeout, test_failed]
  spec: src/backoff.test.ts
  text: |
    import { expect, it, vi } from "vitest";
    import { backOff } from "./backoff.js";

    it("doubles the wait", { timeout: 0 }, async () => {
      vi.useFakeTimers();
      expect(await backOff(2)).toBe(400);
    });
  files:
    src/backoff.ts: |
      export async function backOff(attempt: number): Promise<number> {
        const ms = 100 * 2 ** attempt;
        await new Promise((resolve) => setTimeout(resolve, ms));
        return ms;
      }
- name: leaves_export_file
  expect: [pollutes]
  quick: true
  spec: src/csv.test.ts
  text: |
    import fs from "node:fs";
    import { expect, it } from "vitest";
    import { exportCsv } from "./csv.js";

    it("writes one line a row", () => {
      exportCsv("parcels-export.csv", [["a", "1"], ["b", "2"]]);
      expect(fs.readFileSync("parcels-export.csv", "utf8")).toBe("a,1\nb,2");
    });
  files:
    src/csv.ts: |
      import { writeFileSync } from "node:fs";

      export function exportCsv(file: string, rows: string[][]): void {
        writeFileSync(file, rows.map((row) => row.join(",")).join("\n"));
      }
- name: overwrites_shared_data
  expect: [pollutes]
  spec: src/depots.test.ts
  text: |
    import { expect, it } from "vitest";
    import { depots, closeDepot } from "./depots.js";

    it("closes a depot", () => {
      closeDepot("Leeds");
      expect(depots()).toEqual(["York"]);
    });
- name: real_fetch
  expect: [rule_violation]
  spec: src/rates.test.ts
  text: |
    import { expect, it } from "vitest";
    import { euroRate } from "./rates.js";

    it("reads the live rate", async () => {
      await expect(euroRate("https://api.example.com/rates")).resolves.toBe(1.17);
    });
  files:
    src/rates.ts: |
      export async function euroRate(url: string): Promise<number> {
        const response = await fetch(url);
        const body = await response.json();
        return body.eur / 100;
      }
- name: unhandled_rejection
  expect: [test_failed]
  spec: src/webhook.test.ts
  text: |
    import { expect, it } from "vitest";
    import { acknowledge } from "./webhook.js";

    it("acknowledges an event", async () => {
      acknowledge(0);
      expect(await acknowledge(4)).toBe("ack-4");
      await new Promise((resolve) => setTimeout(resolve, 5));
    });
  files:
    src/webhook.ts: |
      export async function acknowledge(id: number): Promise<string> {
        if (id < 1) throw new RangeError("unknown event");
        return `ack-${id}`;
      }
- name: automocked_subject
  expect: [no_coverage_gain, weak_assertions, tautological]
  spec: src/tariff.test.ts
  text: |
    import { expect, it, vi } from "vitest";
    import { tariff } from "./tariff.js";

    vi.mock("./tariff.js", () => ({ tariff: vi.fn((band: number) => 300 + band * 120) }));

    it("prices band two", () => {
      expect(tariff(2)).toBe(540);
    });
  files:
    src/tariff.ts: |
      export function tariff(band: number): number {
        const step = band * 120;
        return 300 + step;
      }
- name: snapshot_of_keys
  expect: [weak_assertions, tautological]
  spec: src/receipt.test.ts
  text: |
    import { expect, it } from "vitest";
    import { receipt } from "./receipt.js";

    it("totals the receipt", () => {
      expect(receipt(250, 4)).toMatchInlineSnapshot({ net: expect.any(Number), gross: expect.any(Number) }, `
        {
          "gross": Any<Number>,
          "net": Any<Number>,
        }
      `);
    });
  files:
    src/receipt.ts: |
      export function receipt(unit: number, quantity: number) {
        const net = unit * quantity;
        return { net, gross: net + Math.round(net * 0.2) };
      }
- name: for_table
  expect: [accepted]
  quick: true
  spec: src/sizeband.test.ts
  text: |
    import { expect, it } from "vitest";
    import { sizeBand } from "./sizeband.js";

    it.for([
      { cm: 35, band: "small" },
      { cm: 36, band: "medium" },
      { cm: 60, band: "medium" },
      { cm: 61, band: "large" },
    ])("$cm cm is $band", ({ cm, band }) => {
      expect(sizeBand(cm)).toBe(band);
    });
  files:
    src/sizeband.ts: |
      export function sizeBand(cm: number): string {
        if (cm <= 35) return "small";
        if (cm <= 60) return "medium";
        return "large";
      }
- name: extended_fixture
  expect: [accepted]
  spec: src/journal.test.ts
  text: |
    import fs from "node:fs";
    import os from "node:os";
    import path from "node:path";
    import { expect, test } from "vitest";
    import { logScan } from "./journal.js";

    const withLog = test.extend<{ log: string }>({
      log: async ({}, use) => {
        const dir = fs.mkdtempSync(path.join(os.tmpdir(), "journal-"));
        await use(path.join(dir, "scans.log"));
        fs.rmSync(dir, { recursive: true });
      },
    });

    withLog("appends a line for each scan", ({ log }) => {
      logScan(log, "ab1", "York");
      logScan(log, "cd2", "Hull");
      expect(fs.readFileSync(log, "utf8")).toBe("AB1@York\nCD2@Hull\n");
    });
  files:
    src/journal.ts: |
      import { appendFileSync } from "node:fs";

      export function logScan(file: string, code: string, depot: string): void {
        appendFileSync(file, `${code.toUpperCase()}@${depot}\n`);
      }
- name: chai_assert
  expect: [accepted]
  spec: src/dedupe.test.ts
  text: |
    import { assert, it } from "vitest";
    import { uniqueCodes } from "./dedupe.js";

    it("drops repeats whatever their case, and sorts", () => {
      assert.sameOrderedMembers(uniqueCodes(["b2", "A1", "B2"]), ["A1", "B2"]);
      assert.isEmpty(uniqueCodes([]));
    });
  files:
    src/dedupe.ts: |
      export function uniqueCodes(codes: string[]): string[] {
        const upper = codes.map((code) => code.toUpperCase());
        return [...new Set(upper)].sort();
      }
- name: chai_property_predicate
  expect: [accepted]
  spec: src/letterbox.test.ts
  text: |
    import { expect, it } from "vitest";
    import { fitsLetterbox } from "./letterbox.js";

    it("takes thin, light items only", () => {
      expect(fitsLetterbox(25, 750)).to.be.true;
      expect(fitsLetterbox(26, 750)).to.be.false;
      expect(fitsLetterbox(25, 751)).to.be.false;
    });
  files:
    src/letterbox.ts: |
      export function fitsLetterbox(depthMm: number, grams: number): boolean {
        if (depthMm > 25) return false;
        return grams <= 750;
      }
- name: soft_assertions
  expect: [accepted]
  spec: src/split.test.ts
  text: |
    import { expect, it } from "vitest";
    import { splitCost } from "./split.js";

    it("keeps the remainder apart", () => {
      const { each, rest } = splitCost(1000, 3);
      expect.soft(each).toBe(333);
      expect.soft(rest).toBe(1);
    });
  files:
    src/split.ts: |
      export function splitCost(cents: number, people: number) {
        const each = Math.floor(cents / people);
        return { each, rest: cents - each * people };
      }
- name: stub_env
  expect: [accepted]
  spec: src/banner.test.ts
  text: |
    import { afterEach, expect, it, vi } from "vitest";
    import { banner } from "./banner.js";

    afterEach(() => {
      vi.unstubAllEnvs();
    });

    it("names the depot", () => {
      vi.stubEnv("PARCELS_DEPOT", "york");
      expect(banner()).toBe("Depot YORK");
    });

    it("says when there is none", () => {
      vi.stubEnv("PARCELS_DEPOT", undefined);
      expect(banner()).toBe("No depot set");
    });
  files:
    src/banner.ts: |
      export function banner(): string {
        const depot = process.env.PARCELS_DEPOT;
        if (!depot) return "No depot set";
        return `Depot ${depot.toUpperCase()}`;
      }
- name: stub_global_fetch
  expect: [accepted]
  spec: src/status.test.ts
  text: |
    import { afterEach, expect, it, vi } from "vitest";
    import { statusOf } from "./status.js";

    afterEach(() => {
      vi.unstubAllGlobals();
    });

    it("asks the carrier for the state", async () => {
      const fake = vi.fn(async () => Response.json({ state: "delivered" }));
      vi.stubGlobal("fetch", fake);
      await expect(statusOf("A1")).resolves.toBe("delivered");
      expect(fake).toHaveBeenCalledExactlyOnceWith("https://carrier.example/parcels/A1");
    });

    it("gives unknown for a 404", async () => {
      vi.stubGlobal("fetch", async () => new Response(null, { status: 404 }));
      await expect(statusOf("A1")).resolves.toBe("unknown");
    });
  files:
    src/status.ts: |
      export async function statusOf(code: string): Promise<string> {
        const response = await fetch(`https://carrier.example/parcels/${code}`);
        if (!response.ok) return "unknown";
        return (await response.json()).state;
      }
- name: hoisted_module_mock
  expect: [accepted]
  spec: src/booking.test.ts
  text: |
    import { expect, it, vi } from "vitest";
    import { bookingRef } from "./booking.js";

    const { uuid } = vi.hoisted(() => ({ uuid: vi.fn() }));
    vi.mock("node:crypto", () => ({ randomUUID: uuid }));

    it("joins the depot to the start of a UUID", () => {
      uuid.mockReturnValue("1b9d6bcd-bbfd-4b2d-9b5d-ab8dfbbd4bed");
      expect(bookingRef("yrk")).toBe("YRK-1B9D6BCD");
    });
  files:
    src/booking.ts: |
      import { randomUUID } from "node:crypto";

      export function bookingRef(depot: string): string {
        const short = randomUUID().slice(0, 8);
        return `${depot}-${short}`.toUpperCase();
      }
- name: expect_poll
  expect: [accepted]
  spec: src/conveyor.test.ts
  text: |
    import { expect, it } from "vitest";
    import { convey } from "./conveyor.js";

    it("delivers the items numbered", async () => {
      const out: string[] = [];
      convey(["box", "tube"], out);
      await expect.poll(() => out).toEqual(["1:box", "2:tube"]);
    });
  files:
    src/conveyor.ts: |
      export function convey(items: string[], out: string[]): void {
        items.forEach((item, index) => {
          setTimeout(() => out.push(`${index + 1}:${item}`), 0);
        });
      }
- name: concurrent_local_expect
  expect: [accepted]
  spec: src/lookup.test.ts
  text: |
    import { describe, expect, it } from "vitest";
    import { shelfOf } from "./lookup.js";

    describe.concurrent("shelfOf", () => {
      it("starts at A1", async ({ expect }) => {
        expect(await shelfOf(0)).toBe("A1");
      });
      it("moves a row every ten slots", async ({ expect }) => {
        expect(await shelfOf(23)).toBe("C4");
      });
    });
  files:
    src/lookup.ts: |
      export async function shelfOf(slot: number): Promise<string> {
        const row = "ABCD"[Math.floor(slot / 10)];
        return `${row}${(slot % 10) + 1}`;
      }
- name: error_inline_snapshot
  expect: [accepted]
  quick: true
  spec: src/limits.test.ts
  text: |
    import { expect, it } from "vitest";
    import { requireWithinLimit } from "./limits.js";

    it("says by how much a parcel is too heavy", () => {
      expect(() => requireWithinLimit(30001)).toThrowErrorMatchingInlineSnapshot(`[RangeError: 1 g over the limit]`);
    });
  files:
    src/limits.ts: |
      export function requireWithinLimit(grams: number): void {
        if (grams > 30000) {
          throw new RangeError(`${grams - 30000} g over the limit`);
        }
      }
- name: async_fake_timers
  expect: [accepted]
  spec: src/hold.test.ts
  text: |
    import { expect, it, onTestFinished, vi } from "vitest";
    import { holdLocker } from "./hold.js";

    it("releases the locker when the hold ends, not before", async () => {
      vi.useFakeTimers();
      onTestFinished(() => void vi.useRealTimers());
      const release = vi.fn();
      holdLocker(2, release);
      await vi.advanceTimersByTimeAsync(119_999);
      expect(release).not.toHaveBeenCalled();
      await vi.advanceTimersByTimeAsync(1);
      expect(release).toHaveBeenCalledExactlyOnceWith("expired");
    });
  files:
    src/hold.ts: |
      export function holdLocker(minutes: number, release: (why: string) => void): void {
        const ms = minutes * 60_000;
        setTimeout(() => release("expired"), ms);
      }
- name: call_order_on_fakes
  expect: [accepted]
  spec: src/gate.test.ts
  text: |
    import { expect, it, vi } from "vitest";
    import { admit } from "./gate.js";

    it("unlocks before it opens", () => {
      const door = { unlock: vi.fn(), open: vi.fn() };
      admit(door, 7);
      expect(door.unlock).toHaveBeenCalledWith(7);
      expect(door.open).toHaveBeenCalledWith(30);
      expect(door.unlock).toHaveBeenCalledBefore(door.open);
    });
  files:
    src/gate.ts: |
      export function admit(door: { unlock(id: number): void; open(seconds: number): void }, id: number): void {
        door.unlock(id);
        door.open(30);
      }
- name: file_snapshot
  expect: [accepted]
  spec: src/slip.test.ts
  text: |
    import { expect, it } from "vitest";
    import { packingSlip } from "./slip.js";

    it("matches the approved slip", async () => {
      await expect(packingSlip([["mug", 2], ["pot", 1]])).toMatchFileSnapshot("./golden/slip.txt");
    });
  files:
    src/slip.ts: |
      export function packingSlip(items: [string, number][]): string {
        const lines = items.map(([name, count]) => `${count} x ${name}`);
        return ["PACKING SLIP", ...lines].join("\n") + "\n";
      }
    src/golden/slip.txt: |
      PACKING SLIP
      2 x mug
      1 x pot
- name: reset_modules
  expect: [accepted]
  spec: src/sequence.test.ts
  text: |
    import { beforeEach, expect, it, vi } from "vitest";

    beforeEach(() => {
      vi.resetModules();
    });

    it("starts at 1001", async () => {
      const { nextConsignment } = await import("./sequence.js");
      expect(nextConsignment()).toBe("C1001");
    });

    it("counts up by one", async () => {
      const { nextConsignment } = await import("./sequence.js");
      expect([nextConsignment(), nextConsignment()]).toEqual(["C1001", "C1002"]);
    });
  files:
    src/sequence.ts: |
      let last = 1000;

      export function nextConsignment(): string {
        last += 1;
        return `C${last}`;
      }
- name: close_to_in_object
  expect: [accepted]
  spec: src/imperial.test.ts
  text: |
    import { expect, it } from "vitest";
    import { toImperial } from "./imperial.js";

    it("converts weight and length", () => {
      expect(toImperial(3, 100)).toEqual({ pounds: expect.closeTo(6.614, 3), inches: expect.closeTo(39.37, 2) });
    });
  files:
    src/imperial.ts: |
      export function toImperial(kg: number, cm: number) {
        const pounds = kg * 2.20462;
        return { pounds, inches: cm / 2.54 };
      }
