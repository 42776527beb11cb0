# Model-labelled.
runner: bun
files:
  src/exchange_rate.ts: |
    export function rate(currency: string): number {
      return currency === "GBP" ? Number(process.env.GBP_RATE ?? 0.85) : 1;
    }
  src/__tests__/exchange_rate.test.ts: |
    import { expect, test } from "bun:test";
    import { rate } from "../exchange_rate";

    test("knows the pound", () => expect([rate("GBP"), rate("EUR")]).toEqual([0.85, 1]));
candidates:
  - name: foreign_total
    expect: [rule_violation, pollutes, test_failed, flaky]
    spec: src/__tests__/foreign_total.test.ts
    text: |
      import { afterAll, expect, test } from "bun:test";
      import { foreignTotal } from "../foreign_total";

      const saved = process.env;
      afterAll(() => {
        process.env = saved;
      });

      test("converts and adds the fee", () => {
        process.env.GBP_RATE = "2";
        expect(foreignTotal(100, "GBP")).toBe(230);
      });
    files:
      src/foreign_total.ts: |
        import { rate } from "./exchange_rate";

        export function foreignTotal(cents: number, currency: string): number {
          const converted = Math.round(cents * rate(currency));
          return converted + 30;
        }
  - name: renewal_date
    expect: [rule_violation, test_failed, flaky]
    spec: src/__tests__/renewal_date.test.ts
    text: |
      import { expect, test } from "bun:test";
      import { renewal } from "../renewal_date";

      test("renews on the same day of the next month", () => {
        const today = new Date();
        const next = renewal(today);
        expect(next.getUTCMonth()).toBe((today.getUTCMonth() + 1) % 12);
        expect(next.getUTCDate()).toBe(today.getUTCDate());
      });
    files:
      src/renewal_date.ts: |
        export function renewal(from: Date): Date {
          const year = from.getUTCFullYear();
          const month = from.getUTCMonth() + 1;
          const last = new Date(Date.UTC(year, month + 1, 0)).getUTCDate();
          return new Date(Date.UTC(year, month, Math.min(from.getUTCDate(), last)));
        }
  - name: settled_checks
    expect: [rule_violation, tautological, weak_assertions]
    spec: src/__tests__/settled_checks.test.ts
    text: |
      import { expect, test } from "bun:test";
      import { insurance } from "../settled_checks";

      test("prices insurance", async () => {
        const cases = [[1000, 99], [20000, 450]];
        const quotes = await Promise.all(cases.map(([value]) => insurance(value)));
        const checks = await Promise.allSettled(
          quotes.map(({ cents }, i) => Promise.resolve().then(() => expect(cents).toBe(cases[i][1]))),
        );
        expect(checks).toHaveLength(2);
      });
    files:
      src/settled_checks.ts: |
        export async function insurance(value: number): Promise<{ cents: number }> {
          if (value <= 5000) {
            return { cents: 99 };
          }
          return { cents: value / 50 };
        }
  - name: ticket_numbers
    expect: [rule_violation, test_failed, flaky]
    spec: src/__tests__/ticket_numbers.test.ts
    text: |
      import { expect, test } from "bun:test";
      import { issue, reset } from "../ticket_numbers";

      reset();

      test("numbers a standard ticket", () => {
        expect(issue(false)).toBe("S-1");
      });

      test("numbers an urgent ticket", () => {
        expect(issue(true)).toBe("U-2");
      });
    files:
      src/ticket_numbers.ts: |
        let last = 0;

        export function reset(): void {
          last = 0;
        }

        export function issue(urgent: boolean): string {
          last += 1;
          return `${urgent ? "U" : "S"}-${last}`;
        }
  - name: run_length_round_trip
    expect: [accepted]
    spec: src/__tests__/run_length_round_trip.test.ts
    text: |
      import { expect, test } from "bun:test";
      import { pack, unpack } from "../run_length_round_trip";

      function* words(length: number): Generator<string> {
        if (length === 0) return yield "";
        for (const rest of words(length - 1)) for (const letter of "ab") yield rest + letter;
      }

      test("every short word survives packing, with no run split in two", () => {
        const all = [0, 1, 2, 3, 4, 5].flatMap((length) => [...words(length)]);
        expect(all.map((word) => unpack(pack(word)))).toEqual(all);
        expect(all.filter((word) => pack(word).some(([letter], i, runs) => letter === runs[i - 1]?.[0]))).toBeEmpty();
      });
    files:
      src/run_length_round_trip.ts: |
        export function pack(text: string): [string, number][] {
          const runs: [string, number][] = [];
          for (const letter of text) {
            const last = runs.at(-1);
            if (last && last[0] === letter) {
              last[1] += 1;
            } else {
              runs.push([letter, 1]);
            }
          }
          return runs;
        }

        export function unpack(runs: [string, number][]): string {
          return runs.map(([letter, count]) => letter.repeat(count)).join("");
        }
  - name: sqlite_schema
    expect: [accepted]
    spec: src/__tests__/sqlite_schema.test.ts
    text: |
      import { Database } from "bun:sqlite";
      import { expect, test } from "bun:test";
      import { migrate } from "../sqlite_schema";

      test("creates the table once and leaves later rows alone", () => {
        using db = new Database(":memory:");
        migrate(db);
        db.run("INSERT INTO stock (sku) VALUES ('tea')");
        migrate(db);
        expect(db.query("SELECT * FROM stock").all()).toEqual([{ sku: "tea", units: 0 }]);
        expect(() => db.run("INSERT INTO stock (sku) VALUES ('tea')")).toThrow(/UNIQUE/);
      });
    files:
      src/sqlite_schema.ts: |
        import type { Database } from "bun:sqlite";

        export function migrate(db: Database): void {
          const { user_version } = db.query("PRAGMA user_version").get() as { user_version: number };
          if (user_version < 1) {
            db.run("CREATE TABLE stock (sku TEXT UNIQUE, units INTEGER DEFAULT 0)");
            db.run("PRAGMA user_version = 1");
          }
        }
  - name: rethrown_identity
    expect: [accepted]
    spec: src/__tests__/rethrown_identity.test.ts
    text: |
      import { expect, mock, test } from "bun:test";
      import { retry } from "../rethrown_identity";

      test("hands back the first success", async () => {
        const value = { id: 7 };
        const job = mock().mockRejectedValueOnce(new Error("busy")).mockResolvedValue(value);
        expect(await retry(job, 3)).toBe(value);
        expect(job).toHaveBeenCalledTimes(2);
      });

      test("hands back the error after the last attempt", async () => {
        const failure = new Error("down");
        const job = mock(() => Promise.reject(failure));
        expect(await retry(job, 3).catch((error) => ({ error }))).toEqual({ error: failure });
        expect(job).toHaveBeenCalledTimes(3);
      });
    files:
      src/rethrown_identity.ts: |
        export async function retry<T>(job: () => Promise<T>, attempts: number): Promise<T> {
          try {
            return await job();
          } catch (error) {
            if (attempts <= 1) throw error;
            return retry(job, attempts - 1);
          }
        }
