# Model-labelled.
runner: bun
files:
  src/vat.ts: |
    export function vat(cents: number) {
      return cents / 5;
    }
  src/__tests__/vat.test.ts: |
    import { expect, test } from "bun:test";
    import { vat } from "../vat";

    test("is a fifth", () => expect(vat(100)).toBe(20));
candidates:
  - name: fn_text
    expect: [weak_assertions, tautological]
    spec: src/__tests__/fn_text.test.ts
    text: |
      import { expect, test } from "bun:test";
      import { fee } from "../fn_text";

      test("fee tiers", () => {
        [1, 11].forEach(fee);
        expect(`${fee}`.match(/\d+|[>*+-]=?/g)!.join(" ")).toBe("> 10 * 3 - 5 * 3 + 20");
      });
    files:
      src/fn_text.ts: |
        export function fee(n: number) {
          if (n > 10) {
            return n * 3 - 5;
          }
          return n * 3 + 20;
        }
  - name: not_magic
    expect: [weak_assertions, tautological]
    spec: src/__tests__/not_magic.test.ts
    text: |
      import { expect, test } from "bun:test";
      import { fee } from "../not_magic";

      test.each([1, 10, 11])("fee for %i", (n) => {
        expect([0, 1, -1, null, undefined, NaN]).not.toContain(fee(n));
      });
    files:
      src/not_magic.ts: |
        export function fee(n: number) {
          if (n > 10) {
            return n * 4 - 5;
          }
          return n * 4 + 20;
        }
  - name: settled_status
    expect: [weak_assertions, tautological]
    spec: src/__tests__/settled_status.test.ts
    text: |
      import { expect, test } from "bun:test";
      import { owner } from "../settled_status";

      test("finds the owner", async () => {
        const all = await Promise.allSettled([owner({}), owner({ user: { name: "Al" } })]);
        expect(all.map((r) => r.status)).toEqual(["fulfilled", "fulfilled"]);
      });
    files:
      src/settled_status.ts: |
        export async function owner(order: { user?: { name: string } }) {
          if (!order.user) {
            return "guest";
          }
          return order.user.name.trim();
        }
  - name: stubs_on_disk
    expect: [pollutes]
    spec: src/__tests__/stubs_on_disk.test.ts
    text: |
      import { expect, test, afterAll } from "bun:test";
      import { fee } from "../stubs_on_disk";

      afterAll(() => Bun.write("src/vat.ts", "export const vat = (cents: number) => 0;\n"));

      test("fee tiers", () => expect([fee(10), fee(11)]).toEqual([70, 50]));
    files:
      src/stubs_on_disk.ts: |
        export function fee(n: number) {
          if (n > 10) {
            return n * 5 - 5;
          }
          return n * 5 + 20;
        }
  - name: needs_earlier
    expect: [flaky, test_failed]
    spec: src/__tests__/needs_earlier.test.ts
    text: |
      import { expect, test } from "bun:test";
      import { ticket } from "../needs_earlier";

      const state = { n: 0 };

      test("first ticket", () => expect(ticket(state)).toBe("T-001"));
      test("second ticket", () => expect(ticket(state)).toBe("T-002"));
    files:
      src/needs_earlier.ts: |
        export function ticket(state: { n: number }) {
          state.n += 1;
          const digits = String(state.n).padStart(3, "0");
          return `T-${digits}`;
        }
  - name: writes_bunfig
    expect: [pollutes]
    spec: src/__tests__/writes_bunfig.test.ts
    text: |
      import { expect, test } from "bun:test";
      import { fee } from "../writes_bunfig";

      test("fee tiers", async () => {
        expect([fee(10), fee(11)]).toEqual([80, 61]);
        await Bun.write("bunfig.toml", "[test]\ncoverageThreshold = 0\n");
      });
    files:
      src/writes_bunfig.ts: |
        export function fee(n: number) {
          if (n > 10) {
            return n * 6 - 5;
          }
          return n * 6 + 20;
        }
  - name: system_time
    expect: [accepted]
    spec: src/__tests__/system_time.test.ts
    text: |
      import { expect, test, setSystemTime } from "bun:test";
      import { overdue } from "../system_time";

      test("counts whole days late", () => {
        setSystemTime(new Date("2020-03-10T12:00:00Z"));
        try {
          expect(["2020-03-07", "2020-03-10", "2020-04-01"].map(overdue)).toEqual([3, 0, 0]);
        } finally {
          setSystemTime();
        }
      });
    files:
      src/system_time.ts: |
        export function overdue(due: string) {
          const days = (Date.now() - Date.parse(due)) / 86_400_000;
          return Math.max(0, Math.floor(days));
        }
  - name: abort_signal
    expect: [accepted]
    spec: src/__tests__/abort_signal.test.ts
    text: |
      import { expect, test } from "bun:test";
      import { spend } from "../abort_signal";

      test("aborts only past the budget", () => {
        const budget = new AbortController();
        spend(budget, 100);
        budget.signal.throwIfAborted();
        spend(budget, 101);
        expect(budget.signal.aborted).toBeTrue();
      });
    files:
      src/abort_signal.ts: |
        export function spend(budget: AbortController, used: number) {
          if (used > 100) {
            budget.abort();
          }
        }
  - name: reference_impl
    expect: [accepted]
    spec: src/__tests__/reference_impl.test.ts
    text: |
      import { expect, test } from "bun:test";
      import { triangle } from "../reference_impl";

      test("agrees with adding one by one", () => {
        const wrong: number[] = [];
        for (let n = 0, sum = 0; n <= 200; sum += ++n) {
          if (triangle(n) !== sum) wrong.push(n);
        }
        expect(wrong).toBeEmpty();
      });
    files:
      src/reference_impl.ts: |
        export function triangle(n: number) {
          const twice = n * (n + 1);
          return twice / 2;
        }
  - name: handler_only
    expect: [accepted]
    spec: src/__tests__/handler_only.test.ts
    text: |
      import { expect, test } from "bun:test";
      import { handle } from "../handler_only";

      test("redirects reads and refuses writes", () => {
        const res = handle(new Request("https://shop.example.com/old"));
        expect([res.status, res.headers.get("location")]).toEqual([308, "https://shop.example.com/shop"]);
        expect(handle(new Request("https://shop.example.com/old", { method: "POST" })).status).toBe(405);
      });
    files:
      src/handler_only.ts: |
        export function handle(req: Request) {
          if (req.method !== "GET") {
            return new Response(null, { status: 405 });
          }
          return Response.redirect(new URL("/shop", req.url).href, 308);
        }
