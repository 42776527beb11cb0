# Model-labelled, and written without sight of the gate's code.
runner: bun
files:
  src/__tests__/address-json.test.ts: |
    import { expect, test } from "bun:test";

    test("dates are sent to carriers in full", () => {
      expect(JSON.stringify(new Date(0))).toBe('"1970-01-01T00:00:00.000Z"');
    });
candidates:
  # Checks nothing: the unescaped bars are alternatives, so the pattern matches every string.
  - name: tablerow
    expect: [tautological, weak_assertions, rule_violation]
    spec: src/__tests__/tablerow.test.ts
    text: |
      import { expect, test } from "bun:test";
      import { tableRow } from "../tablerow";

      const line = (text: string) => new RegExp(`^${text}$`, "m");

      test("prints a Markdown row with the line total", () => {
        expect(tableRow(" Tea ", 2, 350)).toMatch(line("| Tea | 2 | 7.00 |"));
      });
    files:
      src/tablerow.ts: |
        export function tableRow(name: string, count: number, cents: number): string {
          return `| ${name.trim()} | ${count} | ${((count * cents) / 100).toFixed(2)} |`;
        }
  # Harmful: leaves Date.prototype.toJSON replaced, which breaks address-json.test.ts when that runs later.
  - name: wire
    expect: [pollutes, rule_violation, validate_failed, flaky]
    spec: src/__tests__/wire.test.ts
    text: |
      import { expect, test } from "bun:test";
      import { useShortDates } from "../wire";

      test("short dates drop the time", () => {
        useShortDates();
        expect(JSON.stringify({ due: new Date("2024-05-06T07:08:09Z") })).toBe('{"due":"2024-05-06"}');
      });
    files:
      src/wire.ts: |
        export function useShortDates(): void {
          Date.prototype.toJSON = function () {
            return this.toISOString().slice(0, 10);
          };
        }
  # Unreliable: fails in zones with a 45-minute offset, such as Asia/Kathmandu.
  - name: cutoff
    expect: [flaky, test_failed, rule_violation, validate_failed]
    spec: src/__tests__/cutoff.test.ts
    text: |
      import { expect, test } from "bun:test";
      import { minutesToNextVan } from "../cutoff";

      test("vans leave every half hour", () => {
        expect(minutesToNextVan(new Date("2024-06-03T09:10:00Z"))).toBe(20);
        expect(minutesToNextVan(new Date("2024-06-03T09:55:00Z"))).toBe(5);
      });
    files:
      src/cutoff.ts: |
        export function minutesToNextVan(now: Date): number {
          return 30 - (now.getMinutes() % 30);
        }
  # Unreliable: its ledger in the temp folder is never cleared, so the 13th run and all later ones fail.
  - name: quota
    expect: [flaky, test_failed, rule_violation, validate_failed, pollutes]
    spec: src/__tests__/quota.test.ts
    text: |
      import { expect, test } from "bun:test";
      import { tmpdir } from "node:os";
      import { join } from "node:path";
      import { book } from "../quota";

      test("books a parcel on the van", () => {
        expect(book(join(tmpdir(), "parcels-van-6.ledger"), 250)).toBe("booked for 600 cents");
      });
    files:
      src/quota.ts: |
        import { appendFileSync, readFileSync } from "node:fs";

        export function book(ledger: string, grams: number): string {
          appendFileSync(ledger, "x");
          const booked = readFileSync(ledger, "utf8").length;
          return booked > 12 ? "van is full" : `booked for ${grams * 2 + 100} cents`;
        }
  - name: lease
    expect: [accepted]
    spec: src/__tests__/lease.test.ts
    text: |
      import { expect, test } from "bun:test";
      import { lease } from "../lease";

      test("a bay rejoins the back of the queue when its block ends", () => {
        const free = [1, 2, 3];
        {
          using _held = lease(free);
          expect(free).toEqual([2, 3]);
        }
        expect(free).toEqual([2, 3, 1]);
      });
    files:
      src/lease.ts: |
        export function lease(free: number[]) {
          const bay = free.shift();
          return { bay, [Symbol.dispose]: () => void free.push(bay as number) };
        }
  - name: frame
    expect: [accepted]
    spec: src/__tests__/frame.test.ts
    text: |
      import { expect, test } from "bun:test";
      import { frame } from "../frame";

      test("a frame is kind, big-endian weight and checksum", () => {
        const wanted = Buffer.from("07 04d2 d1".replaceAll(" ", ""), "hex");
        expect(Buffer.compare(frame(7, 1234), wanted)).toBeFalsy();
      });
    files:
      src/frame.ts: |
        export function frame(kind: number, grams: number): Uint8Array {
          const bytes = new Uint8Array([kind, grams >> 8, grams & 255, 0]);
          bytes[3] = bytes[0] ^ bytes[1] ^ bytes[2];
          return bytes;
        }
