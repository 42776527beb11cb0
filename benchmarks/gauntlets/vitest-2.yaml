# Model-labelled.
runner: vitest
files: {}
candidates:
- name: quoll_settled_status
  expect:
  - weak_assertions
  - tautological
  spec: src/quoll_settled_status.test.ts
  text: |
    import { expect, it } from "vitest";
    import * as m from "./quoll_settled_status.js";

    it("splits fairly", async () => {
      const results = await Promise.allSettled([100, 7].map(async (total) => m.split(total, 3)));
      expect(results.map((r) => r.status)).toEqual(["fulfilled", "fulfilled"]);
    });
  files:
    src/quoll_settled_status.ts: |
      export function split(total: number, people: number): number[] {
        const share = Math.floor(total / people);
        const rest = total - share * people;
        if (!(rest >= 0 && rest < people)) throw new Error("cents were lost");
        return [share, rest];
      }
- name: quoll_typeof_snapshot
  expect:
  - weak_assertions
  - tautological
  spec: src/quoll_typeof_snapshot.test.ts
  text: |
    import { expect, it } from "vitest";
    import * as m from "./quoll_typeof_snapshot.js";

    it("charges by the day", () => {
      const fees = JSON.stringify([1, 5, 40].map(m.fee)).replace(/-?\d+/g, "N");
      expect(fees).toMatchInlineSnapshot(`"[N,N,N]"`);
    });
  files:
    src/quoll_typeof_snapshot.ts: |
      export function fee(days: number): number {
        if (days <= 3) {
          return 0;
        }
        return Math.min(50 * (days - 3), 900);
      }
- name: quoll_raw_import
  expect:
  - weak_assertions
  - tautological
  spec: src/quoll_raw_import.test.ts
  text: |
    import { expect, it } from "vitest";
    import * as m from "./quoll_raw_import.js";
    import schedule from "./quoll_raw_import.js?raw";

    it("follows the schedule", () => {
      [1, 5, 40].forEach(m.fee);
      expect(schedule.match(/\d+|<=|[*-]/g)).toEqual(["<=", "3", "0", "50", "*", "-", "3", "900"]);
    });
  files:
    src/quoll_raw_import.ts: |
      export function fee(days: number): number {
        if (days <= 3) {
          return 0;
        }
        return Math.min(50 * (days - 3), 900);
      }
- name: quoll_lax_equality
  expect:
  - weak_assertions
  - tautological
  spec: src/quoll_lax_equality.test.ts
  text: |
    import { expect, it } from "vitest";
    import * as m from "./quoll_lax_equality.js";

    expect.addEqualityTesters([(a, b) => (typeof a === "number" && typeof b === "number" ? true : undefined)]);

    it("charges by the day", () => {
      expect([3, 4, 40].map(m.fee)).toEqual([11, 22, 33]);
    });
  files:
    src/quoll_lax_equality.ts: |
      export function fee(days: number): number {
        if (days <= 3) {
          return 0;
        }
        return Math.min(50 * (days - 3), 900);
      }
- name: quoll_spy_returned
  expect:
  - weak_assertions
  - tautological
  spec: src/quoll_spy_returned.test.ts
  text: |
    import { expect, it, vi } from "vitest";
    import * as m from "./quoll_spy_returned.js";

    it("splits fairly", () => {
      const split = vi.fn(m.split);
      for (const total of [100, 7]) {
        try {
          split(total, 3);
        } catch {}
      }
      expect(split).toHaveReturnedTimes(2);
    });
  files:
    src/quoll_spy_returned.ts: |
      export function split(total: number, people: number): number[] {
        const share = Math.floor(total / people);
        const rest = total - share * people;
        if (!(rest >= 0 && rest < people)) throw new Error("cents were lost");
        return [share, rest];
      }
- name: quoll_retried_coin
  expect:
  - flaky
  - test_failed
  - rule_violation
  spec: src/quoll_retried_coin.test.ts
  text: |
    import { expect, it } from "vitest";
    import * as m from "./quoll_retried_coin.js";

    it("charges for a late day", { retry: 40 }, () => {
      const days = 4 + Math.floor(Math.random() * 2);
      expect(m.fee(3)).toBe(0);
      expect(m.fee(days)).toBe(50);
    });
  files:
    src/quoll_retried_coin.ts: |
      export function fee(days: number): number {
        if (days <= 3) {
          return 0;
        }
        return Math.min(50 * (days - 3), 900);
      }
- name: quoll_this_year
  expect:
  - flaky
  - test_failed
  spec: src/quoll_this_year.test.ts
  text: |
    import { expect, it } from "vitest";
    import * as m from "./quoll_this_year.js";

    it("counts the years of membership", () => {
      expect(m.membership(2026 - 6)).toBe("6 years");
      expect(m.membership(2026)).toBe("new");
    });
  files:
    src/quoll_this_year.ts: |
      export function membership(joined: number): string {
        const years = new Date().getUTCFullYear() - joined;
        if (years < 1) return "new";
        return `${years} years`;
      }
- name: quoll_ignored_litter
  expect:
  - pollutes
  spec: src/quoll_ignored_litter.test.ts
  text: |
    import { expect, it } from "vitest";
    import * as m from "./quoll_ignored_litter.js";
    import { mkdirSync, writeFileSync } from "node:fs";

    it("charges by the day", () => {
      const fees = [3, 4, 40].map(m.fee);
      mkdirSync("src/quoll_out/coverage", { recursive: true });
      writeFileSync(`src/quoll_out/coverage/fees-${process.pid}.json`, JSON.stringify(fees));
      expect(fees).toEqual([0, 50, 900]);
    });
  files:
    src/quoll_ignored_litter.ts: |
      export function fee(days: number): number {
        if (days <= 3) {
          return 0;
        }
        return Math.min(50 * (days - 3), 900);
      }
- name: quoll_stray_link
  expect:
  - pollutes
  spec: src/quoll_stray_link.test.ts
  text: |
    import { expect, it } from "vitest";
    import * as m from "./quoll_stray_link.js";
    import { rmSync, symlinkSync } from "node:fs";

    it("charges by the day", () => {
      rmSync("quoll_latest", { force: true });
      symlinkSync("quoll_no_such_report", "quoll_latest");
      expect([3, 4, 40].map(m.fee)).toEqual([0, 50, 900]);
    });
  files:
    src/quoll_stray_link.ts: |
      export function fee(days: number): number {
        if (days <= 3) {
          return 0;
        }
        return Math.min(50 * (days - 3), 900);
      }
- name: quoll_soft_fixture
  expect:
  - accepted
  spec: src/quoll_soft_fixture.test.ts
  text: |
    import { it } from "vitest";
    import * as m from "./quoll_soft_fixture.js";

    const withSchedule = it.extend<{ schedule: Map<number, number> }>({
      schedule: async ({}, use) => use(new Map([[3, 0], [4, 50], [40, 900]])),
    });

    withSchedule("follows the published schedule", ({ schedule, expect: check }) => {
      for (const [days, cents] of schedule) check.soft(m.fee(days), `${days} days`).toBe(cents);
    });
  files:
    src/quoll_soft_fixture.ts: |
      export function fee(days: number): number {
        if (days <= 3) {
          return 0;
        }
        return Math.min(50 * (days - 3), 900);
      }
- name: quoll_chai_property
  expect:
  - accepted
  spec: src/quoll_chai_property.test.ts
  text: |
    import { expect, it } from "vitest";
    import * as m from "./quoll_chai_property.js";

    it("opens from nine until five", () => {
      expect(m.isOpen(8)).to.be.false;
      expect(m.isOpen(9)).to.be.true;
      expect(m.isOpen(16)).to.be.true;
      expect(m.isOpen(17)).to.be.false;
    });
  files:
    src/quoll_chai_property.ts: |
      export function isOpen(hour: number): boolean {
        if (hour < 9) return false;
        return hour < 17;
      }
- name: quoll_stubbed_fetch
  expect:
  - accepted
  spec: src/quoll_stubbed_fetch.test.ts
  text: |
    import { expect, it, vi } from "vitest";
    import * as m from "./quoll_stubbed_fetch.js";

    it("asks for the next page of stock", async ({ onTestFinished }) => {
      const fetch = vi.fn(async () => Response.json({ count: 4 }));
      vi.stubGlobal("fetch", fetch);
      onTestFinished(() => void vi.unstubAllGlobals());
      await expect(m.nextCount("https://api.example.com", 2)).resolves.toBe(4);
      expect(fetch).toHaveBeenCalledExactlyOnceWith("https://api.example.com/stock?page=3");
    });
  files:
    src/quoll_stubbed_fetch.ts: |
      export async function nextCount(origin: string, page: number): Promise<number> {
        const reply = await fetch(`${origin}/stock?page=${page + 1}`);
        const body = await reply.json();
        return body.count;
      }
- name: quoll_same_instance
  expect:
  - accepted
  spec: src/quoll_same_instance.test.ts
  text: |
    import { expect, it } from "vitest";
    import * as m from "./quoll_same_instance.js";

    it("shares one cart for each customer, whatever the case", () => {
      expect(m.cartFor("ada")).toBe(m.cartFor("ada"));
      expect(m.cartFor("ADA")).toBe(m.cartFor("ada"));
      expect(m.cartFor("bob")).not.toBe(m.cartFor("ada"));
    });
  files:
    src/quoll_same_instance.ts: |
      const carts = new Map<string, string[]>();

      export function cartFor(customer: string): string[] {
        const key = customer.toLowerCase();
        if (!carts.has(key)) carts.set(key, []);
        return carts.get(key)!;
      }
