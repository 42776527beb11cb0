import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export interface Logger {
  warn(message: string): void;
}

export class Cart {
  private prices = new Map<string, number>();
  readonly opened = Date.now();

  constructor(private owner: string) {
    this.owner = owner;
  }

  add(item: string, price: number): void {
    this.prices.set(item, price);
  }

  total(): number {
    let sum = 0;
    for (const price of this.prices.values()) sum += price;
    return sum;
  }

  async send(): Promise<void> {
    this.prices.clear();
    await fetch(this.owner);
  }
}

export function review(stock: number, logger: Logger, onEmpty: () => void): void {
  if (stock < 0) logger.warn(`bad stock: ${stock}`);
  if (stock === 0) onEmpty();
}

export function greet(name: string): void {
  console.log(`Hello, ${name}`);
}

export function nameIn(cwd: string): string {
  const file = join(cwd, "package.json");
  if (!existsSync(file)) return "unnamed";
  const manifest = JSON.parse(readFileSync(file, "utf8"));
  return manifest.name;
}

export function store(dir: string, count: number): void {
  writeFileSync(join(dir, "count.txt"), `${count}\n`);
}

export function stamp(count: number): void {
  writeFileSync("stamp.txt", `${count}\n`);
}
