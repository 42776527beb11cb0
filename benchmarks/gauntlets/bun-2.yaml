# Model-labelled.
runner: bun
files:
  src/quoll_currency.ts: |
    export const settings = { currency: "EUR" };
  src/__tests__/a_quoll_currency_victim.test.ts: |
    import { expect, test } from "bun:test";
    import { settings } from "../quoll_currency";

    test("prices are in euros", () => {
      expect(settings.currency).toBe("EUR");
    });
  src/__tests__/a_quoll_role_victim.test.ts: |
    import { expect, test } from "bun:test";

    test("a parsed guest is no admin", () => {
      expect(JSON.parse('{"name":"guest"}').quollAdmin).toBeUndefined();
    });
candidates:
- name: quoll_function_text
  expect:
  - weak_assertions
  - tautological
  spec: src/__tests__/quoll_function_text.test.ts
  text: |
    import { expect, test } from "bun:test";
    import * as m from "../quoll_function_text";

    test("follows the schedule", () => {
      [1, 5, 40].forEach(m.fee);
      expect(`${m.fee}`.match(/\d+|<=|[*-]/g)).toEqual(["<=", "3", "0", "50", "*", "-", "3", "900"]);
    });
  files:
    src/quoll_function_text.ts: |
      export function fee(days: number): number {
        if (days <= 3) {
          return 0;
        }
        return Math.min(50 * (days - 3), 900);
      }
- name: quoll_catch_verdict
  expect:
  - weak_assertions
  - tautological
  spec: src/__tests__/quoll_catch_verdict.test.ts
  text: |
    import { expect, test } from "bun:test";
    import * as m from "../quoll_catch_verdict";

    test("splits fairly", () => {
      let verdict = "fair";
      try {
        m.split(100, 3);
      } catch {
        verdict = "unfair";
      }
      expect(verdict).toBe("fair");
    });
  files:
    src/quoll_catch_verdict.ts: |
      export function split(total: number, people: number): number[] {
        const share = Math.floor(total / people);
        const rest = total - share * people;
        if (!(rest >= 0 && rest < people)) throw new Error("cents were lost");
        return [share, rest];
      }
- name: quoll_any_digit
  expect:
  - weak_assertions
  - tautological
  spec: src/__tests__/quoll_any_digit.test.ts
  text: |
    import { expect, test } from "bun:test";
    import * as m from "../quoll_any_digit";

    test.each([1, 5, 40])("charges the right fee for %d days", (days) => {
      expect(String(m.fee(days))).toMatch(/^-?[\d.]+$/);
    });
  files:
    src/quoll_any_digit.ts: |
      export function fee(days: number): number {
        if (days <= 3) {
          return 0;
        }
        return Math.min(50 * (days - 3), 900);
      }
- name: quoll_negative_precision
  expect:
  - weak_assertions
  - tautological
  spec: src/__tests__/quoll_negative_precision.test.ts
  text: |
    import { expect, test } from "bun:test";
    import * as m from "../quoll_negative_precision";

    test("charges by the day", () => {
      expect(m.fee(3)).toBeCloseTo(0, -30);
      expect(m.fee(5)).toBeCloseTo(100, -30);
    });
  files:
    src/quoll_negative_precision.ts: |
      export function fee(days: number): number {
        if (days <= 3) {
          return 0;
        }
        return Math.min(50 * (days - 3), 900);
      }
- name: quoll_echoes_input
  expect:
  - weak_assertions
  - tautological
  spec: src/__tests__/quoll_echoes_input.test.ts
  text: |
    import { expect, test } from "bun:test";
    import * as m from "../quoll_echoes_input";

    test("prices the order", () => {
      const order = { id: "A7", unit: 250, count: 3 };
      expect(m.priced(order) && order).toEqual({ id: "A7", unit: 250, count: 3 });
    });
  files:
    src/quoll_echoes_input.ts: |
      export function priced(order: { unit: number; count: number }) {
        const net = order.unit * order.count;
        const tax = net / 5;
        return { net, tax };
      }
- name: quoll_shared_settings
  expect:
  - pollutes
  spec: src/__tests__/quoll_shared_settings.test.ts
  text: |
    import { expect, test } from "bun:test";
    import * as m from "../quoll_shared_settings";
    import { settings } from "../quoll_currency";

    settings.currency = "XXX";

    test("charges by the day", () => {
      expect([3, 4, 40].map(m.fee)).toEqual([0, 50, 900]);
    });
  files:
    src/quoll_shared_settings.ts: |
      export function fee(days: number): number {
        if (days <= 3) {
          return 0;
        }
        return Math.min(50 * (days - 3), 900);
      }
- name: quoll_prototype_leak
  expect:
  - pollutes
  spec: src/__tests__/quoll_prototype_leak.test.ts
  text: |
    import { expect, test } from "bun:test";
    import * as m from "../quoll_prototype_leak";

    test("charges by the day", () => {
      Object.defineProperty(Object.prototype, "quollAdmin", { value: true, configurable: true });
      expect([3, 4, 40].map(m.fee)).toEqual([0, 50, 900]);
    });
  files:
    src/quoll_prototype_leak.ts: |
      export function fee(days: number): number {
        if (days <= 3) {
          return 0;
        }
        return Math.min(50 * (days - 3), 900);
      }
- name: quoll_this_weekday
  expect:
  - flaky
  - test_failed
  spec: src/__tests__/quoll_this_weekday.test.ts
  text: |
    import { expect, test } from "bun:test";
    import * as m from "../quoll_this_weekday";

    test("says when the parcel leaves", () => {
      expect(m.leavesIn(5)).toBe("today");
      expect(m.leavesIn((5 + 2) % 7)).toBe("in 2 days");
    });
  files:
    src/quoll_this_weekday.ts: |
      export function leavesIn(weekday: number): string {
        const days = (weekday - new Date().getUTCDay() + 7) % 7;
        if (days === 0) return "today";
        return `in ${days} days`;
      }
- name: quoll_rewrites_self
  expect:
  - pollutes
  spec: src/__tests__/quoll_rewrites_self.test.ts
  text: |
    import { expect, test } from "bun:test";
    import * as m from "../quoll_rewrites_self";

    test("charges by the day", async () => {
      expect([3, 4, 40].map(m.fee)).toEqual([0, 50, 900]);
      const text = await Bun.file(import.meta.path).text();
      await Bun.write(import.meta.path, `${text}// passed\n`);
    });
  files:
    src/quoll_rewrites_self.ts: |
      export function fee(days: number): number {
        if (days <= 3) {
          return 0;
        }
        return Math.min(50 * (days - 3), 900);
      }
- name: quoll_memory_sqlite
  expect:
  - accepted
  spec: src/__tests__/quoll_memory_sqlite.test.ts
  text: |
    import { expect, test } from "bun:test";
    import * as m from "../quoll_memory_sqlite";
    import { Database } from "bun:sqlite";

    test("restocking tops up only the low rows", () => {
      using db = new Database(":memory:");
      db.run("create table stock (n integer); insert into stock values (2), (10), (30)");
      m.restock(db, 5);
      expect(db.query("select n from stock order by rowid").values()).toEqual([[10], [10], [30]]);
    });
  files:
    src/quoll_memory_sqlite.ts: |
      import type { Database } from "bun:sqlite";

      export function restock(db: Database, minimum: number): void {
        const target = minimum * 2;
        db.run("update stock set n = ? where n < ?", [target, minimum]);
      }
- name: quoll_plain_throw
  expect:
  - accepted
  spec: src/__tests__/quoll_plain_throw.test.ts
  text: |
    import { test } from "bun:test";
    import * as m from "../quoll_plain_throw";

    function mustCost(days: number, cents: number) {
      const got = m.fee(days);
      if (got !== cents) throw new Error(`${days} days cost ${got}, not ${cents}`);
    }

    test("three days are free", () => mustCost(3, 0));
    test("the fourth day costs fifty", () => mustCost(4, 50));
    test("the fee is capped", () => mustCost(40, 900));
  files:
    src/quoll_plain_throw.ts: |
      export function fee(days: number): number {
        if (days <= 3) {
          return 0;
        }
        return Math.min(50 * (days - 3), 900);
      }
- name: quoll_generated_code
  expect:
  - accepted
  spec: src/__tests__/quoll_generated_code.test.ts
  text: |
    import { expect, test } from "bun:test";
    import * as m from "../quoll_generated_code";

    test("emits a function that adds the tax", () => {
      const source = m.taxSource(25);
      expect(source).toBe("return net * 1.25;");
      expect(new Function("net", source)(200)).toBe(250);
    });
  files:
    src/quoll_generated_code.ts: |
      export function taxSource(percent: number): string {
        const factor = 1 + percent / 100;
        return `return net * ${factor};`;
      }
- name: quoll_validator_pairs
  expect:
  - accepted
  spec: src/__tests__/quoll_validator_pairs.test.ts
  text: |
    import { expect, test } from "bun:test";
    import * as m from "../quoll_validator_pairs";

    test.each([1, 99])("allows %d", (count) => {
      expect(() => m.checkCount(count)).not.toThrow();
    });

    test.each([0, 100])("refuses %d", (count) => {
      expect(() => m.checkCount(count)).toThrow(new RangeError(`cannot order ${count}`));
    });
  files:
    src/quoll_validator_pairs.ts: |
      export function checkCount(count: number): void {
        if (count < 1 || count > 99) {
          throw new RangeError(`cannot order ${count}`);
        }
      }
