import { store } from "./outside";

export type Size = "small" | "large";

export interface Item {
  size: Size;
  price: number;
}

export function postage(item: Item): number {
  return item.size === "large" ? item.price / 10 : 1;
}

export class Stack {
  private items: number[] = [];

  constructor(first?: number) {
    if (first !== undefined) this.items.push(first);
  }

  pop(): number {
    if (this.items.length === 0) throw new RangeError("the stack is empty");
    return this.items.pop()!;
  }
}

function band(age: number): string {
  if (age >= 65) return "senior";
  if (age < 18) return "child";
  return "adult";
}

export const ticket = (age: number): string => `${band(age)} ticket`;

export function parse(text: string): number[] {
  const found = /^v(\d+)\.(\d+)$/.exec(text);
  if (!found) throw new Error("not a version");
  return [Number(found[1]), Number(found[2])];
}

export function isScript(scheme: string): boolean {
  return /^(blob|data):$/.test(scheme);
}

export function dictionary(size: number): Record<string, number> {
  return Object.assign(Object.create(Object.create(null)), { _size: size, ["__proto__"]: 1 });
}

export function joined(base = "", path = ""): string {
  return base + path;
}

export function* pair(first: number): Generator<number> {
  yield first;
  yield first + 1;
}

export async function doubled(count: number): Promise<number> {
  return count * 2;
}

export function root(x: number): number {
  return Math.sqrt(x) * Math.PI + Math.E;
}

export function year(known: boolean): number {
  if (known) return 1999;
  return new Date().getFullYear();
}

export function roll(sides: number): number {
  return Math.floor(Math.random() * sides);
}

let tickets = 0;

export function serial(): number {
  return ++tickets;
}

export function save(text: string): boolean {
  try {
    store(text);
  } catch {
    return false;
  }
  return true;
}
