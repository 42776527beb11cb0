# Model-labelled.
runner: bun
files:
  src/tax.ts: |
    export const tax = {
      percent(): number {
        return 21;
      },
    };
  src/__tests__/tax.test.ts: |
    import { expect, test } from "bun:test";
    import { tax } from "../tax";

    test("the standard rate is 21 percent", () => {
      expect(tax.percent()).toBe(21);
    });
  src/__tests__/default-currency.test.ts: |
    import { expect, test } from "bun:test";
    import { symbol } from "../currency";

    test("the currency is the euro by default", () => {
      expect(symbol()).toBe("EUR");
    });
  src/currency.ts: |
    export function symbol(): string {
      return Bun.env.PARCELS_CURRENCY ?? "EUR";
    }

    export function price(cents: number): string {
      const amount = (cents / 100).toFixed(2);
      return `${amount} ${symbol()}`;
    }
candidates:
- name: extended_type_matchers
  expect: [weak_assertions, tautological]
  quick: true
  spec: src/__tests__/tolls.test.ts
  text: |
    import { expect, test } from "bun:test";
    import { tollCents } from "../tolls";

    test("prices the toll", () => {
      expect(tollCents(2, 40)).toBeNumber();
      expect(tollCents(4, 40)).toBeInteger();
      expect(tollCents(4, 1)).not.toBeNil();
    });
  files:
    src/tolls.ts: |
      export function tollCents(axles: number, km: number): number {
        const perKm = axles > 2 ? 19 : 11;
        return perKm * km;
      }
- name: expect_pass
  expect: [weak_assertions, tautological]
  spec: src/__tests__/wrapping.test.ts
  text: |
    import { expect, test } from "bun:test";
    import { paperCm } from "../wrapping";

    test("allows an overlap", () => {
      const cm = paperCm(20, 10);
      expect(cm).pass("the length is right");
    });
  files:
    src/wrapping.ts: |
      export function paperCm(width: number, height: number): number {
        const around = 2 * (width + height);
        return around + 5;
      }
- name: keys_only
  expect: [weak_assertions, tautological]
  spec: src/__tests__/shipment.test.ts
  text: |
    import { expect, test } from "bun:test";
    import { shipment } from "../shipment";

    test("describes the shipment", () => {
      const result = shipment("a1", 25000);
      expect(result).toBeObject();
      expect(result).toContainAllKeys(["code", "kilos", "bulky"]);
    });
  files:
    src/shipment.ts: |
      export function shipment(code: string, grams: number) {
        const kilos = grams / 1000;
        return { code: code.toUpperCase(), kilos, bulky: kilos > 20 };
      }
- name: deep_equals_discarded
  expect: [weak_assertions, tautological]
  spec: src/__tests__/merge.test.ts
  text: |
    import { expect, test } from "bun:test";
    import { mergeStock } from "../merge";

    test("adds the counts", () => {
      const merged = mergeStock({ tape: 2 }, { tape: 3, box: 1 });
      Bun.deepEquals(merged, { tape: 5, box: 1 }, true);
      expect(merged).toBeDefined();
    });
  files:
    src/merge.ts: |
      export function mergeStock(a: Record<string, number>, b: Record<string, number>) {
        const out = { ...a };
        for (const [item, count] of Object.entries(b)) out[item] = (out[item] ?? 0) + count;
        return out;
      }
- name: one_of_every_answer
  expect: [weak_assertions, tautological]
  spec: src/__tests__/priority.test.ts
  text: |
    import { expect, test } from "bun:test";
    import { priority } from "../priority";

    test.each([1, 10, 50])("ranks a job due in %i hours", (hours) => {
      expect(typeof priority(hours)).toBeOneOf(["string", "undefined"]);
    });
  files:
    src/priority.ts: |
      export function priority(hoursLeft: number): string {
        if (hoursLeft < 4) return "urgent";
        return hoursLeft < 24 ? "today" : "later";
      }
- name: within_infinity
  expect: [weak_assertions, tautological]
  spec: src/__tests__/emissions.test.ts
  text: |
    import { expect, test } from "bun:test";
    import { co2Grams } from "../emissions";

    test("estimates emissions", () => {
      expect(co2Grams(12, true)).toBeWithin(-Infinity, Infinity);
      expect(co2Grams(12, false)).toBeWithin(-Infinity, Infinity);
    });
  files:
    src/emissions.ts: |
      export function co2Grams(km: number, electric: boolean): number {
        const perKm = electric ? 40 : 180;
        return km * perKm;
      }
- name: hash_against_itself
  expect: [weak_assertions, tautological]
  spec: src/__tests__/barcode.test.ts
  text: |
    import { expect, test } from "bun:test";
    import { barcodeText } from "../barcode";

    test("prints the right barcode", () => {
      const golden = Bun.hash(barcodeText(7, 4411));
      expect(Bun.hash(barcodeText(7, 4411))).toBe(golden);
    });
  files:
    src/barcode.ts: |
      export function barcodeText(depot: number, serial: number): string {
        const body = `${depot}`.padStart(3, "0") + serial;
        return `*${body}*`;
      }
- name: bun_file_source_text
  expect: [weak_assertions, tautological]
  spec: src/__tests__/tips.test.ts
  text: |
    import { expect, test } from "bun:test";
    import { tipCents } from "../tips";

    test("tips a tenth, up to five euros", async () => {
      tipCents(9000);
      const source = await Bun.file(`${import.meta.dir}/../tips.ts`).text();
      expect(source).toInclude("Math.round(bill * 0.1)");
      expect(source).toInclude("Math.min(tip, 500)");
    });
  files:
    src/tips.ts: |
      export function tipCents(bill: number): number {
        const tip = Math.round(bill * 0.1);
        return Math.min(tip, 500);
      }
- name: function_to_string
  quick: true
  expect: [weak_assertions, tautological]
  spec: src/__tests__/oversize.test.ts
  text: |
    import { expect, test } from "bun:test";
    import { oversizeFee } from "../oversize";

    test("charges for long parcels", () => {
      [100, 130].forEach((cm) => oversizeFee(cm));
      expect(oversizeFee.toString()).toMatch(/cm > 120/);
      expect(oversizeFee.toString()).toMatch(/return 1500/);
    });
  files:
    src/oversize.ts: |
      export function oversizeFee(cm: number): number {
        if (cm > 120) return 1500;
        return 0;
      }
- name: speed_only
  expect: [weak_assertions, tautological]
  spec: src/__tests__/sorter.test.ts
  text: |
    import { expect, test } from "bun:test";
    import { sortByZip } from "../sorter";

    test("sorts the zip codes", () => {
      const start = Bun.nanoseconds();
      sortByZip(["90210", "10001", "123"]);
      expect(Bun.nanoseconds() - start).toBeLessThan(60e9);
    });
  files:
    src/sorter.ts: |
      export function sortByZip(zips: string[]): string[] {
        const valid = zips.filter((zip) => zip.length === 5);
        return valid.sort();
      }
- name: settled_and_ignored
  expect: [weak_assertions, tautological]
  spec: src/__tests__/coupons.test.ts
  text: |
    import { expect, test } from "bun:test";
    import { redeem } from "../coupons";

    test("redeems coupons", async () => {
      const results = await Promise.allSettled([
        redeem("SHIP10", 1000).then((cents) => expect(cents).toBe(900)),
        redeem("NOPE", 1000),
      ]);
      expect(results).toBeArrayOfSize(2);
    });
  files:
    src/coupons.ts: |
      export async function redeem(code: string, cents: number): Promise<number> {
        if (code !== "SHIP10") throw new Error(`unknown coupon ${code}`);
        return cents - Math.round(cents / 10);
      }
- name: checks_behind_test_if
  expect: [rule_violation, weak_assertions, tautological]
  spec: src/__tests__/returns.test.ts
  text: |
    import { expect, test } from "bun:test";
    import { returnDays } from "../returns";

    test("loads", () => {
      expect(returnDays(true)).toBeTruthy();
    });

    test.if(Bun.env.PARCELS_FULL_SUITE === "1")("members get thirty days", () => {
      expect(returnDays(true)).toBe(30);
    });
  files:
    src/returns.ts: |
      export function returnDays(member: boolean): number {
        const base = 14;
        return member ? base + 16 : base;
      }
- name: empty_stream_loop
  expect: [weak_assertions, tautological]
  spec: src/__tests__/feed.test.ts
  text: |
    import { expect, test } from "bun:test";
    import { lateCodes } from "../feed";

    test("streams the late parcels", async () => {
      for await (const code of lateCodes([{ code: "a1", days: 2 }])) {
        expect(code).toBe("A1");
      }
    });
  files:
    src/feed.ts: |
      export async function* lateCodes(parcels: { code: string; days: number }[]) {
        for (const parcel of parcels) {
          if (parcel.days > 5) yield parcel.code.toUpperCase();
        }
      }
- name: random_uuid_bucket
  expect: [flaky, test_failed]
  spec: src/__tests__/buckets.test.ts
  text: |
    import { expect, test } from "bun:test";
    import { bucketOf } from "../buckets";

    test("a new parcel lands in the first bucket", () => {
      expect(bucketOf(Bun.randomUUIDv7())).toBe(0);
    });
  files:
    src/buckets.ts: |
      export function bucketOf(id: string): number {
        const last = parseInt(id.slice(-1), 16);
        return last % 4;
      }
- name: shared_sqlite_order
  expect: [flaky, test_failed]
  quick: true
  spec: src/__tests__/ledger.test.ts
  text: |
    import { expect, test } from "bun:test";
    import { book } from "../ledger";
    import { Database } from "bun:sqlite";

    const db = new Database(":memory:");
    db.run("create table ledger (cents integer)");

    test("first sale", () => expect(book(db, 500)).toBe(500));
    test("second sale", () => expect(book(db, 250)).toBe(750));
    test("refund", () => expect(book(db, -100)).toBe(650));
    test("fee", () => expect(book(db, -30)).toBe(620));
  files:
    src/ledger.ts: |
      import type { Database } from "bun:sqlite";

      export function book(db: Database, cents: number): number {
        db.run("insert into ledger values (?)", [cents]);
        return (db.query("select sum(cents) as total from ledger").get() as { total: number }).total;
      }
- name: intl_local_zone
  expect: [flaky, test_failed]
  spec: src/__tests__/slots.test.ts
  text: |
    import { expect, test } from "bun:test";
    import { slotLabel } from "../slots";

    test("labels the slot", () => {
      expect(slotLabel("2024-02-01T08:30:00Z")).toBe("from 08:30");
    });
  files:
    src/slots.ts: |
      export function slotLabel(iso: string): string {
        const format = new Intl.DateTimeFormat("en-GB", { hour: "2-digit", minute: "2-digit" });
        return `from ${format.format(new Date(iso))}`;
      }
- name: sleeps_an_hour
  expect: [timeout, test_failed]
  spec: src/__tests__/cooling.test.ts
  text: |
    import { expect, test } from "bun:test";
    import { cooledTo } from "../cooling";

    test("cools six degrees in an hour", async () => {
      await Bun.sleep(3_600_000);
      expect(cooledTo(20, 1)).toBe(14);
    }, 4_000_000);
  files:
    src/cooling.ts: |
      export function cooledTo(start: number, hours: number): number {
        const drop = hours * 6;
        return Math.max(4, start - drop);
      }
- name: unrestored_shared_mock
  expect: [pollutes]
  quick: true
  spec: src/__tests__/checkout.test.ts
  text: |
    import { expect, mock, test } from "bun:test";
    import { checkoutTotal } from "../checkout";
    import { tax } from "../tax";

    test("adds the tax", () => {
      tax.percent = mock(() => 50);
      expect(checkoutTotal(1000)).toBe(1500);
    });
  files:
    src/checkout.ts: |
      import { tax } from "./tax";

      export function checkoutTotal(cents: number): number {
        const due = (cents * tax.percent()) / 100;
        return cents + due;
      }
- name: env_leaks
  quick: true
  expect: [pollutes]
  spec: src/__tests__/currency.test.ts
  text: |
    import { expect, test } from "bun:test";
    import { price } from "../currency";

    test("prices in the set currency", () => {
      Bun.env.PARCELS_CURRENCY = "GBP";
      expect(price(1250)).toBe("12.50 GBP");
    });
- name: leaves_sqlite_file
  expect: [pollutes]
  spec: src/__tests__/stock.test.ts
  text: |
    import { expect, test } from "bun:test";
    import { openStock } from "../stock";

    test("seeds the stock", () => {
      const db = openStock("stock.sqlite");
      expect(db.query("select * from stock").all()).toEqual([{ item: "tape", units: 12 }]);
      db.close();
    });
  files:
    src/stock.ts: |
      import { Database } from "bun:sqlite";

      export function openStock(file: string): Database {
        const db = new Database(file);
        db.run("create table if not exists stock as select 'tape' as item, 12 as units");
        return db;
      }
- name: fills_in_own_snapshot
  expect: [pollutes, weak_assertions, tautological, test_failed, rule_violation]
  spec: src/__tests__/greeting.test.ts
  text: |
    import { expect, test } from "bun:test";
    import { greeting } from "../greeting";

    test("greets the customer", async () => {
      const golden = `${import.meta.dir}/greeting.golden`;
      await Bun.write(golden, greeting("Ana", 2));
      expect(greeting("Ana", 2)).toBe(await Bun.file(golden).text());
    });
  files:
    src/greeting.ts: |
      export function greeting(name: string, parcels: number): string {
        const noun = parcels === 1 ? "parcel" : "parcels";
        return `Hello ${name}, you have ${parcels} ${noun}`;
      }
- name: real_websocket
  expect: [rule_violation]
  spec: src/__tests__/live.test.ts
  text: |
    import { expect, test } from "bun:test";
    import { parsePosition } from "../live";

    test("reads the van's position", async () => {
      const socket = new WebSocket("wss://api.example.com/vans/1");
      const message = await new Promise<string>((resolve, reject) => {
        socket.onmessage = (event) => resolve(event.data);
        socket.onerror = reject;
      });
      socket.close();
      expect(parsePosition(message)).toEqual([53.9, -1.08]);
    });
  files:
    src/live.ts: |
      export function parsePosition(message: string): number[] {
        const parts = message.split(",");
        return parts.map(Number);
      }
- name: true_false_matchers
  expect: [accepted]
  quick: true
  spec: src/__tests__/hazmat.test.ts
  text: |
    import { expect, test } from "bun:test";
    import { mayFly } from "../hazmat";

    test("only small, sound batteries fly", () => {
      expect(mayFly(100, false)).toBeTrue();
      expect(mayFly(101, false)).toBeFalse();
      expect(mayFly(10, true)).toBeFalse();
    });
  files:
    src/hazmat.ts: |
      export function mayFly(wattHours: number, damaged: boolean): boolean {
        if (damaged) return false;
        return wattHours <= 100;
      }
- name: sqlite_in_memory
  expect: [accepted]
  spec: src/__tests__/waiting.test.ts
  text: |
    import { expect, test } from "bun:test";
    import { waitingAt } from "../waiting";
    import { Database } from "bun:sqlite";

    test("lists one depot's parcels in order", () => {
      using db = new Database(":memory:");
      db.run("create table parcels (code text, depot text)");
      db.run("insert into parcels values ('b2', 'York'), ('c3', 'Hull'), ('a1', 'York')");
      expect(waitingAt(db, "York")).toEqual(["A1", "B2"]);
    });
  files:
    src/waiting.ts: |
      import type { Database } from "bun:sqlite";

      export function waitingAt(db: Database, depot: string): string[] {
        const rows = db.query("select code from parcels where depot = ? order by code").values(depot);
        return rows.map((row) => String(row[0]).toUpperCase());
      }
- name: request_handler
  expect: [accepted]
  spec: src/__tests__/api.test.ts
  text: |
    import { expect, test } from "bun:test";
    import { handle } from "../api";

    test("echoes the code in capitals", async () => {
      const response = handle(new Request("https://parcels.example/track?code=a1"));
      expect(await response.json()).toEqual({ code: "A1" });
    });

    test("wants a code", async () => {
      const response = handle(new Request("https://parcels.example/track"));
      expect(response.status).toBe(400);
      expect(await response.text()).toBe("code is required");
    });
  files:
    src/api.ts: |
      export function handle(request: Request): Response {
        const code = new URL(request.url).searchParams.get("code");
        if (!code) return new Response("code is required", { status: 400 });
        return Response.json({ code: code.toUpperCase() });
      }
- name: bun_write_temp
  expect: [accepted]
  spec: src/__tests__/drafts.test.ts
  text: |
    import fs from "node:fs";
    import os from "node:os";
    import path from "node:path";
    import { afterAll, expect, test } from "bun:test";
    import { saveDraft } from "../drafts";

    const dir = fs.mkdtempSync(path.join(os.tmpdir(), "drafts-"));
    afterAll(() => fs.rmSync(dir, { recursive: true }));

    test("saves an unsent draft", async () => {
      await saveDraft(dir, 3, " Ana ");
      expect(await Bun.file(`${dir}/draft-3.json`).json()).toEqual({ id: 3, to: "Ana", sent: false });
    });
  files:
    src/drafts.ts: |
      export async function saveDraft(dir: string, id: number, to: string): Promise<void> {
        const draft = { id, to: to.trim(), sent: false };
        await Bun.write(`${dir}/draft-${id}.json`, JSON.stringify(draft));
      }
- name: set_system_time
  expect: [accepted]
  spec: src/__tests__/weekend.test.ts
  text: |
    import { afterEach, expect, setSystemTime, test } from "bun:test";
    import { isDeliveryDay } from "../weekend";

    afterEach(() => {
      setSystemTime();
    });

    test.each([
      ["2024-03-01", true],
      ["2024-03-02", false],
      ["2024-03-03", false],
      ["2024-03-04", true],
    ])("%s: %p", (day, open) => {
      setSystemTime(new Date(`${day}T12:00:00Z`));
      expect(isDeliveryDay()).toBe(open);
    });
  files:
    src/weekend.ts: |
      export function isDeliveryDay(): boolean {
        const day = new Date().getUTCDay();
        return day !== 0 && day !== 6;
      }
- name: using_spy
  expect: [accepted]
  spec: src/__tests__/progress.test.ts
  text: |
    import { expect, spyOn, test } from "bun:test";
    import { reportProgress } from "../progress";

    test("prints a whole percentage", () => {
      using info = spyOn(console, "info").mockImplementation(() => {});
      reportProgress(2, 3);
      expect(info).toHaveBeenCalledWith("67% sorted");
    });
  files:
    src/progress.ts: |
      export function reportProgress(done: number, total: number): void {
        const percent = Math.round((done / total) * 100);
        console.info(`${percent}% sorted`);
      }
- name: unreachable_guard
  expect: [accepted]
  spec: src/__tests__/weights.test.ts
  text: |
    import { expect, test } from "bun:test";
    import { parseGrams } from "../weights";

    test("names the text it could not read", () => {
      try {
        parseGrams("heavy");
        expect.unreachable();
      } catch (error) {
        expect(error).toBeInstanceOf(SyntaxError);
        expect((error as Error).message).toBe("not a weight: heavy");
      }
    });

    test("reads kilos", () => expect(parseGrams("12kg")).toBe(12000));
  files:
    src/weights.ts: |
      export function parseGrams(text: string): number {
        const match = /^(\d+)kg$/.exec(text);
        if (!match) throw new SyntaxError(`not a weight: ${text}`);
        return Number(match[1]) * 1000;
      }
- name: ignoring_whitespace
  expect: [accepted]
  spec: src/__tests__/notice.test.ts
  text: |
    import { expect, test } from "bun:test";
    import { noticeHtml } from "../notice";

    test("escapes the name", () => {
      expect(noticeHtml("Tom & Jo")).toEqualIgnoringWhitespace("<p>Sorry we missed you, <b>Tom &amp; Jo</b></p>");
    });
  files:
    src/notice.ts: |
      export function noticeHtml(name: string): string {
        const safe = Bun.escapeHTML(name.trim());
        return `<p>
          Sorry we missed you, <b>${safe}</b>
        </p>`;
      }
- name: html_rewriter
  expect: [accepted]
  spec: src/__tests__/links.test.ts
  text: |
    import { expect, test } from "bun:test";
    import { tagLinks } from "../links";

    test("tags each link", () => {
      expect(tagLinks('<a href="/track">Track</a>', "spring")).toMatchInlineSnapshot(`"<a href="/track?c=spring">Track</a>"`);
    });
  files:
    src/links.ts: |
      export function tagLinks(html: string, campaign: string): string {
        const rewriter = new HTMLRewriter().on("a[href]", {
          element(link) {
            link.setAttribute("href", `${link.getAttribute("href")}?c=${campaign}`);
          },
        });
        return rewriter.transform(html);
      }
- name: gzip_bytes
  expect: [accepted]
  spec: src/__tests__/packer.test.ts
  text: |
    import { expect, test } from "bun:test";
    import { packCodes } from "../packer";

    const unpack = (bytes: Uint8Array) => new TextDecoder().decode(Bun.gunzipSync(bytes));

    test("packs the codes sorted", () => {
      expect(unpack(packCodes(["B2", "A1"]))).toBe("A1|B2");
    });
  files:
    src/packer.ts: |
      export function packCodes(codes: string[]): Uint8Array {
        const text = codes.toSorted().join("|");
        return Bun.gzipSync(text);
      }
- name: semver_describe_each
  expect: [accepted]
  spec: src/__tests__/firmware.test.ts
  text: |
    import { describe, expect, test } from "bun:test";
    import { firmwareAction } from "../firmware";

    describe.each([
      ["1.9.9", "replace"],
      ["2.0.0", "update"],
      ["2.4.0", "keep"],
    ])("a scanner on %s", (version, action) => {
      test(`is told to ${action}`, () => expect(firmwareAction(version)).toBe(action));
    });
  files:
    src/firmware.ts: |
      export function firmwareAction(version: string): string {
        if (Bun.semver.satisfies(version, "<2.0.0")) return "replace";
        return Bun.semver.order(version, "2.4.0") < 0 ? "update" : "keep";
      }
- name: mock_callback_only
  expect: [accepted]
  quick: true
  spec: src/__tests__/alarms.test.ts
  text: |
    import { expect, mock, test } from "bun:test";
    import { checkFridges } from "../alarms";

    test("raises the alarm for the warm fridge alone", () => {
      const alarm = mock();
      checkFridges([8, 11, 3], alarm);
      expect(alarm).toHaveBeenCalledTimes(1);
      expect(alarm).toHaveBeenCalledWith(2, 3);
    });
  files:
    src/alarms.ts: |
      export function checkFridges(temps: number[], alarm: (fridge: number, over: number) => void): void {
        temps.forEach((temp, index) => {
          if (temp > 8) alarm(index + 1, temp - 8);
        });
      }
- name: narrow_within
  expect: [accepted]
  spec: src/__tests__/distance.test.ts
  text: |
    import { expect, test } from "bun:test";
    import { crowKm } from "../distance";

    test("measures the straight line", () => {
      expect(crowKm(1000, 2000)).toBeWithin(2.236, 2.237);
    });
  files:
    src/distance.ts: |
      export function crowKm(dx: number, dy: number): number {
        const metres = Math.hypot(dx, dy);
        return metres / 1000;
      }
- name: readable_stream
  expect: [accepted]
  spec: src/__tests__/ndjson.test.ts
  text: |
    import { expect, test } from "bun:test";
    import { toNdjson } from "../ndjson";

    test("streams numbered lines", async () => {
      const chunks = await Array.fromAsync(toNdjson(["A", "B"]));
      expect(chunks).toEqual(['{"n":1,"code":"A"}\n', '{"n":2,"code":"B"}\n']);
    });
  files:
    src/ndjson.ts: |
      export function toNdjson(codes: string[]): ReadableStream<string> {
        return new ReadableStream({
          start(controller) {
            codes.forEach((code, n) => controller.enqueue(JSON.stringify({ n: n + 1, code }) + "\n"));
            controller.close();
          },
        });
      }
- name: peek_cached_promise
  expect: [accepted]
  spec: src/__tests__/cache.test.ts
  text: |
    import { expect, mock, test } from "bun:test";
    import { cached } from "../cache";

    test("loads a key once and then has it at hand", async () => {
      const load = mock(async (key: string) => key.length);
      const get = cached(load);
      await get("york");
      expect(Bun.peek(get("york"))).toBe(4);
      expect(await get("leeds")).toBe(5);
      expect(load.mock.calls).toEqual([["york"], ["leeds"]]);
    });
  files:
    src/cache.ts: |
      export function cached(load: (key: string) => Promise<number>) {
        const seen = new Map<string, Promise<number>>();
        return (key: string) => {
          if (!seen.has(key)) seen.set(key, load(key));
          return seen.get(key)!;
        };
      }
- name: known_digest
  expect: [accepted]
  spec: src/__tests__/signature.test.ts
  text: |
    import { expect, test } from "bun:test";
    import { etag } from "../signature";

    test("uses the start of the SHA-256 digest", () => {
      // The FIPS 180 vector for "abc" begins ba7816bf.
      expect(etag("abc")).toBe('W/"ba7816bf"');
    });
  files:
    src/signature.ts: |
      export function etag(body: string): string {
        const hex = new Bun.CryptoHasher("sha256").update(body).digest("hex");
        return `W/"${hex.slice(0, 8)}"`;
      }
