# Model-labelled.
runner: vitest
files: {}
candidates:
  - name: grouped_amount
    quick: true
    expect: [rule_violation, test_failed, flaky]
    spec: src/grouped_amount.test.ts
    text: |
      import { expect, test } from "vitest";
      import { amount } from "./grouped_amount.js";

      test("groups thousands", () => {
        expect(amount(123456789)).toBe("1,234,567.89");
        expect(amount(-150)).toBe("(1.50)");
      });
    files:
      src/grouped_amount.ts: |
        export function amount(cents: number): string {
          const text = (Math.abs(cents) / 100).toLocaleString(undefined, { minimumFractionDigits: 2 });
          if (cents < 0) {
            return `(${text})`;
          }
          return text;
        }
  - name: stock_events
    expect: [rule_violation, tautological, weak_assertions]
    spec: src/stock_events.test.ts
    text: |
      import { expect, test } from "vitest";
      import { Stock } from "./stock_events.js";

      test("reports what is left when stock runs low", () => {
        const stock = new Stock();
        stock.take(8).on("low", (left: number) => {
          expect(left).toBe(2);
        });
        expect(stock.listenerCount("low")).toBe(1);
      });
    files:
      src/stock_events.ts: |
        import { EventEmitter } from "node:events";

        export class Stock extends EventEmitter {
          left = 10;

          take(count: number): this {
            this.left -= count;
            if (this.left < 3) {
              this.emit("low", this.left);
            }
            return this;
          }
        }
  - name: compiler_target
    expect: [rule_violation, pollutes]
    spec: src/compiler_target.test.ts
    text: |
      import fs from "node:fs";
      import { afterEach, expect, test } from "vitest";
      import { targetYear } from "./compiler_target.js";

      afterEach(() => fs.rmSync("tsconfig.json", { force: true }));

      test.each([["ES2020", 2020], ["ES6", 2015]])("reads %s", (target, year) => {
        fs.writeFileSync("tsconfig.json", JSON.stringify({ compilerOptions: { target } }));
        expect(targetYear()).toBe(year);
      });
    files:
      src/compiler_target.ts: |
        import fs from "node:fs";

        export function targetYear(file = "tsconfig.json"): number {
          const { target } = JSON.parse(fs.readFileSync(file, "utf8")).compilerOptions;
          const edition = Number(target.slice(2));
          return edition < 2000 ? edition + 2009 : edition;
        }
  - name: quote_service
    expect: [rule_violation, tautological, weak_assertions]
    spec: src/quote_service.test.ts
    text: |
      import { expect, test, vi } from "vitest";
      import { quotes } from "./quote_service.js";

      test("quotes a heavy parcel", () => {
        const real = quotes.build.bind(quotes);
        const spy = vi.spyOn(quotes, "build").mockImplementation((grams) => ({ ...real(grams), cents: 950 }));
        const quote = quotes.build(3000);
        spy.mockRestore();
        expect(quote.cents).toBe(950);
        expect(Object.keys(quote)).toHaveLength(2);
      });
    files:
      src/quote_service.ts: |
        export const quotes = {
          build(grams: number) {
            let cents = 450;
            if (grams > 2000) {
              cents += (grams - 2000) / 4;
            }
            return { grams, cents };
          },
        };
  - name: loopback_health
    expect: [accepted]
    spec: src/loopback_health.test.ts
    text: |
      import { once } from "node:events";
      import { createServer } from "node:http";
      import type { AddressInfo } from "node:net";
      import { test as base } from "vitest";
      import { handle } from "./loopback_health.js";

      const test = base.extend<{ origin: string }>({
        origin: async ({}, use) => {
          const server = createServer(handle).listen(0, "127.0.0.1");
          await once(server, "listening");
          await use(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
          server.closeAllConnections();
          server.close();
        },
      });

      test("routes requests", async ({ origin, expect: check }) => {
        for (const [path, status, body] of [["/health", 200, "ok"], ["/other", 404, "no such page"]]) {
          const reply = await fetch(origin + path);
          check.soft([reply.status, await reply.text()]).toEqual([status, body]);
        }
      });
    files:
      src/loopback_health.ts: |
        import type { IncomingMessage, ServerResponse } from "node:http";

        export function handle(request: IncomingMessage, response: ServerResponse): void {
          const known = request.url === "/health";
          response.statusCode = known ? 200 : 404;
          response.end(known ? "ok" : "no such page");
        }
  - name: optional_lookup
    expect: [accepted]
    spec: src/optional_lookup.test.ts
    text: |
      import { expect, test } from "vitest";
      import { problemWith } from "./optional_lookup.js";

      test.each(["12345", "00000"])("%s is a postcode", (code) => {
        expect(problemWith(code)).toBeUndefined();
      });

      test.each([["1234", "length"], ["123456", "length"], ["12a45", "digits"]])("%s is not", (code, kind) => {
        expect(problemWith(code)).toSatisfy((problem?: { kind: string }) => problem?.kind === kind);
      });
    files:
      src/optional_lookup.ts: |
        export function problemWith(code: string): { kind: string } | undefined {
          if (code.length !== 5) {
            return { kind: "length" };
          }
          if (/\D/.test(code)) {
            return { kind: "digits" };
          }
        }
  - name: frozen_settings
    expect: [accepted]
    spec: src/frozen_settings.test.ts
    text: |
      import { expect, test } from "vitest";
      import { deepFreeze } from "./frozen_settings.js";

      test("freezes its argument in place at every depth", () => {
        const input = { zones: [{ cents: 450 }], note: null };
        deepFreeze(input);
        expect(Object.isFrozen(input)).toBeTruthy();
        expect(Object.isFrozen(input.zones)).toBeTruthy();
        expect(Object.isFrozen(input.zones[0])).toBeTruthy();
      });
    files:
      src/frozen_settings.ts: |
        export function deepFreeze(value: unknown): void {
          if (typeof value === "object" && value !== null) {
            Object.values(value).forEach(deepFreeze);
            Object.freeze(value);
          }
        }
