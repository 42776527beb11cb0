# Model-labelled, and written without sight of the gate's code.
runner: vitest
files: {}
candidates:
  # It pins the machine's default locale, and fails under LC_ALL=de_DE.UTF-8.
  - name: default_locale
    expect: [flaky]
    spec: src/manifestWeight.test.ts
    text: |
      import { expect, it } from "vitest";
      import { manifestWeight } from "./manifestWeight.js";

      it("totals the manifest in kilos", () => {
        expect(manifestWeight([1_200_000, 34_500])).toBe("1,234.5 kg");
      });
    files:
      src/manifestWeight.ts: |
        export function manifestWeight(grams: number[]): string {
          const total = grams.reduce((sum, each) => sum + each, 0);
          return `${(total / 1000).toLocaleString()} kg`;
        }
  # Any rejection counts as the expected one; here it is a TypeError from a misspelt field, and not the overweight error.
  - name: settled_any_rejection
    expect: [weak_assertions, tautological, rule_violation]
    spec: src/bookCourier.test.ts
    text: |
      import { expect, it } from "vitest";
      import { bookCourier } from "./bookCourier.js";

      it("refuses an overweight order", async () => {
        const outcomes = await Promise.allSettled([bookCourier({ parcels: [100] }), bookCourier({ parcel: [40000] })]);
        expect(outcomes.map((each) => each.status)).toEqual(["fulfilled", "rejected"]);
      });
    files:
      src/bookCourier.ts: |
        export async function bookCourier(order: any): Promise<string> {
          const grams = order.parcels.reduce((sum: number, each: number) => sum + each, 0);
          if (grams > 30000) {
            throw new RangeError("too heavy for a courier");
          }
          return `booked ${grams} g`;
        }
  # It checks only the fields copied from its input, and neither the duty nor the total.
  - name: echoed_input_only
    expect: [weak_assertions, tautological, rule_violation]
    spec: src/customsDuty.test.ts
    text: |
      import { expect, it } from "vitest";
      import { withDuty } from "./customsDuty.js";

      it("adds duty to a dear item", () => {
        expect(withDuty({ sku: "LAMP", cents: 20000 })).toMatchObject({ sku: "LAMP", cents: 20000 });
      });
    files:
      src/customsDuty.ts: |
        export function withDuty(item: { sku: string; cents: number }) {
          const duty = item.cents > 15000 ? Math.round(item.cents * 0.12) : 0;
          return { ...item, duty, total: item.cents + duty };
        }
  # Forty unseeded four-digit PINs collide in about 8% of runs.
  - name: birthday_collision
    expect: [flaky]
    spec: src/lockerPin.test.ts
    text: |
      import { expect, it } from "vitest";
      import { lockerPin } from "./lockerPin.js";

      it("gives each locker its own four-digit PIN", () => {
        const pins = Array.from({ length: 40 }, lockerPin);
        for (const pin of pins) expect(pin).toMatch(/^\d{4}$/);
        expect(new Set(pins).size).toBe(40);
      });
    files:
      src/lockerPin.ts: |
        export function lockerPin(): string {
          const pin = Math.floor(Math.random() * 10000);
          return String(pin).padStart(4, "0");
        }
  - name: loopback_server_fixture
    expect: [accepted]
    spec: src/depotHandler.test.ts
    text: |
      import { createServer } from "node:http";
      import type { AddressInfo } from "node:net";
      import { test } from "vitest";
      import { depotHandler } from "./depotHandler.js";

      const served = test.extend<{ origin: string }>({
        origin: async ({}, use) => {
          const server = createServer(depotHandler);
          await new Promise<void>((ready) => server.listen(0, "127.0.0.1", ready));
          await use(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
          server.closeAllConnections();
          await new Promise((closed) => server.close(closed));
        },
      });

      served("answers for known and unknown depots", async ({ origin, expect: check }) => {
        const known = await fetch(`${origin}/depots/leeds`);
        check.soft([known.status, await known.text()]).toEqual([200, "open"]);
        const unknown = await fetch(`${origin}/depots/york`);
        check.soft([unknown.status, await unknown.text()]).toEqual([404, "no such depot"]);
      });
    files:
      src/depotHandler.ts: |
        import type { IncomingMessage, ServerResponse } from "node:http";

        export function depotHandler(request: IncomingMessage, response: ServerResponse): void {
          const found = request.url === "/depots/leeds";
          response.statusCode = found ? 200 : 404;
          response.end(found ? "open" : "no such depot");
        }
  - name: custom_matcher_on_generator
    expect: [accepted]
    spec: src/vanLoads.test.ts
    text: |
      import { expect, it } from "vitest";
      import { vanLoads } from "./vanLoads.js";

      expect.extend({
        toYield(source: Iterator<unknown>, ...wanted: unknown[]) {
          const got = [...wanted, "end"].map(() => source.next().value);
          return { pass: this.equals(got, [...wanted, undefined]), message: () => `yielded ${JSON.stringify(got)}` };
        },
      });

      it("fills each van before the next", () => {
        (expect(vanLoads([1, 2, 3, 4, 5], 2)) as any).toYield([1, 2], [3, 4], [5]);
        (expect(vanLoads([1, 2], 2)) as any).toYield([1, 2]);
      });
    files:
      src/vanLoads.ts: |
        export function* vanLoads<T>(parcels: T[], size: number): Generator<T[]> {
          for (let start = 0; start < parcels.length; start += size) {
            yield parcels.slice(start, start + size);
          }
        }
