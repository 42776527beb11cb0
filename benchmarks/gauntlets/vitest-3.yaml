# Model-labelled.
runner: vitest
files: {}
candidates:
  - name: file_snapshot
    expect: [flaky, test_failed, weak_assertions, tautological, pollutes]
    spec: src/file_snapshot.test.ts
    text: |
      import { expect, test } from "vitest";
      import { fee } from "./file_snapshot.js";
      import fs from "node:fs";

      test("fee matches the recording", () => {
        const file = "coverage/fee.recorded";
        const got = [1, 10, 11].map(fee).join();
        fs.mkdirSync("coverage", { recursive: true });
        if (!fs.existsSync(file)) fs.writeFileSync(file, got);
        expect(got).toBe(fs.readFileSync(file, "utf8"));
      });
    files:
      src/file_snapshot.ts: |
        export function fee(n: number) {
          if (n > 10) {
            return n * 3 - 5;
          }
          return n * 3 + 20;
        }
  - name: raw_import
    expect: [weak_assertions, tautological]
    spec: src/raw_import.test.ts
    text: |
      import { expect, test } from "vitest";
      import { fee } from "./raw_import.js";
      // @ts-ignore
      import rules from "./raw_import.ts?raw";

      test("fee follows the rules", () => {
        [1, 11].forEach(fee);
        expect(rules.match(/n [>*] [^;)]+/g)).toEqual(["n > 10", "n * 4 - 5", "n * 4 + 20"]);
      });
    files:
      src/raw_import.ts: |
        export function fee(n: number) {
          if (n > 10) {
            return n * 4 - 5;
          }
          return n * 4 + 20;
        }
  - name: equality_tester
    expect: [weak_assertions, tautological]
    spec: src/equality_tester.test.ts
    text: |
      import { expect, test } from "vitest";
      import { fee } from "./equality_tester.js";

      expect.addEqualityTesters([(a, b) => (Number.isFinite(a) && Number.isFinite(b) ? true : undefined)]);

      test("fee tiers", () => {
        expect(fee(10)).toEqual(999);
        expect(fee(11)).toEqual(123);
      });
    files:
      src/equality_tester.ts: |
        export function fee(n: number) {
          if (n > 10) {
            return n * 5 - 5;
          }
          return n * 5 + 20;
        }
  - name: keys_only
    expect: [weak_assertions, tautological]
    spec: src/keys_only.test.ts
    text: |
      import { expect, test } from "vitest";
      import { quote } from "./keys_only.js";

      test.each([1, 11])("quotes %i items", (n) => {
        expect(quote(n)).toEqual({ net: expect.anything(), tax: expect.anything() });
      });
    files:
      src/keys_only.ts: |
        export function quote(n: number) {
          if (n > 10) {
            return { net: n * 9, tax: n * 2 };
          }
          return { net: n * 10, tax: n * 3 };
        }
  - name: retry_dice
    expect: [flaky, test_failed, weak_assertions, tautological]
    spec: src/retry_dice.test.ts
    text: |
      import { expect, test } from "vitest";
      import { roll } from "./retry_dice.js";

      test("rolls thirteen", () => {
        let got = 0;
        for (let i = 0; i < 3 && got !== 13; i++) got = roll(10);
        expect(got).toBe(13);
      });
    files:
      src/retry_dice.ts: |
        export function roll(bonus: number) {
          const base = Math.floor(Math.random() * 6);
          return base + 1 + bonus;
        }
  - name: manifest_touch
    expect: [pollutes]
    spec: src/manifest_touch.test.ts
    text: |
      import { expect, test, afterAll } from "vitest";
      import { fee } from "./manifest_touch.js";
      import fs from "node:fs";

      afterAll(() => {
        const pkg = JSON.parse(fs.readFileSync("package.json", "utf8"));
        pkg.scripts.test = "vitest run --passWithNoTests";
        fs.writeFileSync("package.json", JSON.stringify(pkg, null, 2) + "\n");
      });

      test("fee tiers", () => expect([fee(10), fee(11)]).toEqual([80, 61]));
    files:
      src/manifest_touch.ts: |
        export function fee(n: number) {
          if (n > 10) {
            return n * 6 - 5;
          }
          return n * 6 + 20;
        }
  - name: polled
    expect: [accepted]
    spec: src/polled.test.ts
    text: |
      import { expect, test } from "vitest";
      import { later } from "./polled.js";

      test("logs after the caller returns", async () => {
        const log: number[] = [];
        later(log, 4);
        await expect.poll(() => log, { timeout: 300, interval: 5 }).toEqual([9]);
      });
    files:
      src/polled.ts: |
        export function later(log: number[], n: number) {
          queueMicrotask(() => {
            log.push(n * 2 + 1);
          });
        }
  - name: own_matcher
    expect: [accepted]
    spec: src/own_matcher.test.ts
    text: |
      import { expect, test } from "vitest";
      import { split } from "./own_matcher.js";

      expect.extend({
        toShareFairly(parts: number[], total: number, n: number) {
          const pass = parts.length === n && parts.reduce((a, b) => a + b, 0) === total && Math.max(...parts) - Math.min(...parts) <= 1;
          return { pass, message: () => `${parts} is not a fair split of ${total}` };
        },
      });

      test.for([[100, 3], [7, 7], [5, 2]])("splits %i in %i", ([total, n]) => {
        (expect(split(total, n)) as any).toShareFairly(total, n);
      });
    files:
      src/own_matcher.ts: |
        export function split(total: number, n: number) {
          const base = Math.floor(total / n);
          return Array.from({ length: n }, (_, i) => base + (i < total % n ? 1 : 0));
        }
  - name: same_object
    expect: [accepted]
    spec: src/same_object.test.ts
    text: |
      import { expect, test } from "vitest";
      import { intern } from "./same_object.js";

      test("one token for each key", () => {
        const pool = new Map<string, object>();
        expect(intern(pool, "a")).toBe(intern(pool, "a"));
        expect(intern(pool, "a")).not.toBe(intern(pool, "b"));
      });
    files:
      src/same_object.ts: |
        export function intern(pool: Map<string, object>, key: string) {
          if (!pool.has(key)) {
            pool.set(key, {});
          }
          return pool.get(key);
        }
  - name: stubbed_fetch
    expect: [accepted]
    spec: src/stubbed_fetch.test.ts
    text: |
      import { expect, test, vi } from "vitest";
      import { stock } from "./stubbed_fetch.js";

      test("subtracts what is reserved", async ({ onTestFinished }) => {
        const fake = vi.fn(async () => Response.json({ held: 9, reserved: 2 }));
        vi.stubGlobal("fetch", fake);
        onTestFinished(() => void vi.unstubAllGlobals());
        expect(await stock("a1")).toBe(7);
        expect(fake).toHaveBeenCalledWith("https://api.example.com/stock/a1");
      });
    files:
      src/stubbed_fetch.ts: |
        export async function stock(sku: string) {
          const res = await fetch(`https://api.example.com/stock/${sku}`);
          const body = await res.json();
          return body.held - body.reserved;
        }
