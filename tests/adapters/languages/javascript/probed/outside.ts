import { writeFileSync } from "node:fs";

export function store(text: string): void {
  writeFileSync("stored.txt", text);
}
