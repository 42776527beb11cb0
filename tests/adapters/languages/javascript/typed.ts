type Shape = { kind: "circle"; radius: number } | { kind: "box"; side: number };
type Result = { ok: true; value: number } | { ok: false; error: Error };

export function area(shape: Shape): number {
  if (shape.kind === "circle") return 3.14 * shape.radius ** 2;
  return shape.side * shape.side;
}

export function parse(text: string | undefined, base: 2 | 10 = 10): Result {
  if (!text) throw new TypeError("no text");
  const value = parseInt(text.trim(), base);
  if (Number.isNaN(value) || value < 0) return { ok: false, error: new Error(`bad: ${text}`) };
  return { ok: true, value };
}

export function size(input: string | number[] | null): "none" | "few" | "many" {
  if (input === null) return "none";
  const count = typeof input === "string" ? input.split(",").length : input.length;
  return count > 2 && count !== 7 ? "many" : "few";
}

export class Tally {
  private readonly counts: Map<string, number>;
  total = 0;

  constructor(private readonly notify?: (key: string, urgent: boolean) => void) {
    this.counts = new Map();
  }

  add(keys: string[]): void {
    for (const key of keys) {
      if (key === "") continue;
      this.counts.set(key, (this.counts.get(key) ?? 0) + 1);
      this.total++;
      this.notify?.(key, false);
    }
  }

  async best(owner?: { name: string }): Promise<string | null> {
    const [first] = [...this.counts].sort((a, b) => b[1] - a[1]);
    return first ? owner?.name + ": " + first[0] : null;
  }
}
