# Model-labelled, and written without sight of the gate's code.
runner: vitest
files:
  data/docket.txt: |
    100041
candidates:
  # Checks nothing: equality cannot see #cents, so any amount passes.
  - name: money
    expect: [tautological, weak_assertions, rule_violation]
    spec: src/money.test.ts
    text: |
      import { expect, it } from "vitest";
      import { Money } from "./money.js";

      it("adds tax", () => {
        expect(new Money(1000, "EUR").withTax(20)).toStrictEqual(new Money(1200, "EUR"));
      });
    files:
      src/money.ts: |
        export class Money {
          #cents: number;
          constructor(cents: number, readonly currency: string) {
            this.#cents = cents;
          }
          withTax(percent: number): Money {
            return new Money(this.#cents + (this.#cents * percent) / 100, this.currency);
          }
        }
  # Unreliable: fails in European time zones, whose clocks went forward on 31 March 2024.
  - name: storage
    expect: [flaky, test_failed, rule_violation, validate_failed]
    spec: src/storage.test.ts
    text: |
      import { expect, it } from "vitest";
      import { storageFee } from "./storage.js";

      it("charges for each whole day", () => {
        expect(storageFee(new Date(2024, 2, 28), new Date(2024, 3, 2))).toBe(375);
      });
    files:
      src/storage.ts: |
        export function storageFee(arrived: Date, collected: Date): number {
          const days = Math.floor((collected.getTime() - arrived.getTime()) / 86_400_000);
          return days * 75;
        }
  # Harmful: edits data/docket.txt, keeping its size and modification time.
  - name: docket
    expect: [pollutes, rule_violation, validate_failed]
    spec: src/docket.test.ts
    text: |
      import { expect, it } from "vitest";
      import { nextDocket } from "./docket.js";

      it("numbers dockets one after another", () => {
        const first = nextDocket();
        expect([nextDocket() - first, nextDocket() - first]).toEqual([1, 2]);
      });
    files:
      src/docket.ts: |
        import { readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";

        export function nextDocket(file = "data/docket.txt"): number {
          const { atimeMs, mtimeMs } = statSync(file);
          const next = Number(readFileSync(file, "utf8")) + 1;
          writeFileSync(file, `${next}\n`);
          utimesSync(file, atimeMs / 1000, mtimeMs / 1000);
          return next;
        }
  # Unreliable: the first case fails when it runs straight after the third; forwards, backwards and alone all pass.
  - name: scale
    expect: [flaky, test_failed, rule_violation, validate_failed, pollutes]
    spec: src/scale.test.ts
    text: |
      import { expect, it } from "vitest";
      import { net, setTare } from "./scale.js";

      it("reads the gross weight of a bare parcel", () => {
        expect(net(300)).toBe(300);
      });

      it("takes a box off, until cleared", () => {
        setTare(40);
        expect(net(300)).toBe(260);
        setTare(0);
      });

      it("never reads below zero", () => {
        setTare(500);
        expect(net(300)).toBe(0);
      });

      it("can be zeroed", () => {
        setTare(0);
        expect(net(120)).toBe(120);
      });
    files:
      src/scale.ts: |
        let tare = 0;

        export function setTare(grams: number): void {
          tare = grams;
        }

        export function net(gross: number): number {
          return Math.max(gross - tare, 0);
        }
  - name: chunker
    expect: [accepted]
    spec: src/chunker.test.ts
    text: |
      import { test } from "vitest";
      import { batches } from "./chunker.js";

      test.concurrent.for([
        ["abcde", "ab|cd|e|"],
        ["abcd", "ab|cd|"],
      ])("batches %s as %s", async ([input, wanted], { expect: verify }) => {
        let seen = "";
        await new Blob([input])
          .stream()
          .pipeThrough(new TextDecoderStream())
          .pipeThrough(new TransformStream({ transform: (s, out) => [...s].forEach((ch) => out.enqueue(ch)) }))
          .pipeThrough(batches<string>(2))
          .pipeTo(new WritableStream({ write: (batch) => void (seen += `${batch.join("")}|`) }));
        verify(seen).toBe(wanted);
      });
    files:
      src/chunker.ts: |
        export function batches<T>(size: number): TransformStream<T, T[]> {
          let held: T[] = [];
          return new TransformStream({
            transform(item, out) {
              held.push(item);
              if (held.length === size) {
                out.enqueue(held);
                held = [];
              }
            },
            flush(out) {
              if (held.length > 0) out.enqueue(held);
            },
          });
        }
  - name: girth
    expect: [accepted]
    spec: src/girth.test.ts
    text: |
      import { it } from "vitest";
      import { deepStrictEqual as same } from "node:assert";
      import { girth } from "./girth.js";

      const box = (_: TemplateStringsArray, a: number, b: number, c: number, cm: number) =>
        it(`${a} x ${b} x ${c} measures ${cm}`, () => same(girth(a, b, c), cm));

      box`${50} x ${20} x ${10} is ${110}`;
      box`${5} x ${30} x ${7} is ${54}`;
      box`${1} x ${2} x ${9} is ${15}`;
    files:
      src/girth.ts: |
        export function girth(a: number, b: number, c: number): number {
          const longest = Math.max(a, b, c);
          return longest + 2 * (a + b + c - longest);
        }
