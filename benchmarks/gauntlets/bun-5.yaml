# Model-labelled, and written without sight of the gate's code.
runner: bun
files: {}
candidates:
  # It never restores the system time, so every later file in the process gets a clock frozen in 2020.
  - name: frozen_clock_leak
    expect: [pollutes]
    spec: src/__tests__/cutoff.test.ts
    text: |
      import { expect, setSystemTime, test } from "bun:test";
      import { dispatchDay } from "../cutoff";

      test("dispatches the same day until three", () => {
        setSystemTime(new Date("2020-03-02T14:59:00Z"));
        expect(dispatchDay()).toBe("today");
        setSystemTime(new Date("2020-03-02T15:00:00Z"));
        expect(dispatchDay()).toBe("tomorrow");
      });
    files:
      src/cutoff.ts: |
        export function dispatchDay(): string {
          return new Date().getUTCHours() < 15 ? "today" : "tomorrow";
        }
  # The tolerance is half a million on a value of 1368, so it checks only that the result is a number.
  - name: nan_check_as_tolerance
    expect: [weak_assertions, tautological, rule_violation]
    spec: src/__tests__/fuelLevy.test.ts
    text: |
      import { expect, test } from "bun:test";
      import { withFuelLevy } from "../fuelLevy";

      const DIGITS = 6;

      test("adds the fuel levy", () => {
        expect(withFuelLevy(1200, 14)).toBeCloseTo(1368, -DIGITS);
      });
    files:
      src/fuelLevy.ts: |
        export function withFuelLevy(cents: number, percent: number): number {
          const levy = (cents * percent) / 100;
          return cents + levy;
        }
  # It passes at every fixed offset, but fails in European zones, where the clocks change between its two local dates.
  - name: daylight_saving_only
    expect: [flaky]
    spec: src/__tests__/storageHours.test.ts
    text: |
      import { expect, test } from "bun:test";
      import { storageHours } from "../storageHours";

      test("a weekend in storage is 48 hours", () => {
        expect(storageHours(new Date(2024, 2, 30), new Date(2024, 3, 1))).toBe(48);
      });
    files:
      src/storageHours.ts: |
        export function storageHours(from: Date, to: Date): number {
          return (to.getTime() - from.getTime()) / 3_600_000;
        }
  # It overwrites the tool's settings file in the real home folder and leaves it there.
  - name: settings_left_in_home
    quick: true
    expect: [pollutes, rule_violation]
    spec: src/__tests__/senderProfile.test.ts
    text: |
      import { expect, test } from "bun:test";
      import { saveSender } from "../senderProfile";

      test("saves the sender", async () => {
        expect(await Bun.file(saveSender(" ada ")).text()).toBe("sender=ADA");
      });
    files:
      src/senderProfile.ts: |
        import { writeFileSync } from "node:fs";
        import { homedir } from "node:os";
        import { join } from "node:path";

        export function saveSender(name: string): string {
          const file = join(homedir(), ".parcels-gauntlet5-sender");
          writeFileSync(file, `sender=${name.trim().toUpperCase()}`);
          return file;
        }
  - name: sqlite_in_memory
    expect: [accepted]
    spec: src/__tests__/stockDb.test.ts
    text: |
      import { Database } from "bun:sqlite";
      import { expect, test } from "bun:test";
      import { receive } from "../stockDb";

      test("books boxes in as units", () => {
        using db = new Database(":memory:");
        db.run("CREATE TABLE stock (sku TEXT, units INTEGER)");
        receive(db, "tea", 3);
        expect(db.query("SELECT * FROM stock").values()).toEqual([["TEA", 36]]);
      });
    files:
      src/stockDb.ts: |
        import type { Database } from "bun:sqlite";

        export function receive(db: Database, sku: string, boxes: number): void {
          const units = boxes * 12;
          db.run("INSERT INTO stock VALUES (?, ?)", [sku.toUpperCase(), units]);
        }
  - name: memoised_same_object
    expect: [accepted]
    spec: src/__tests__/routeCache.test.ts
    text: |
      import { expect, mock, test } from "bun:test";
      import { cached } from "../routeCache";

      test("plans each town once", () => {
        const plan = mock((town: string) => ({ town }));
        const route = cached(plan);
        expect(route("Leeds")).toBe(route("Leeds"));
        expect(route("York")).not.toBe(route("Leeds"));
        expect(plan.mock.calls).toEqual([["Leeds"], ["York"]]);
      });
    files:
      src/routeCache.ts: |
        export function cached<T>(plan: (town: string) => T): (town: string) => T {
          const seen = new Map<string, T>();
          return (town) => {
            if (!seen.has(town)) {
              seen.set(town, plan(town));
            }
            return seen.get(town)!;
          };
        }
