"use strict";
// The page reads without this script. It marks lines, filters, sorts and switches the theme.
// Text from the project only ever goes into textContent.

const CONTEXT = 3;
const SHORTEST_FOLD = 4;
const STATES = { n: ["+", "newly covered"], u: ["×", "uncovered"], p: ["~", "branch not taken"] };

function lineOf(text, number, mark) {
  const line = document.createElement("div");
  const [sign, title] = STATES[mark] ?? [" "];
  line.textContent = text;
  line.dataset.line = number;
  line.dataset.sign = sign;
  if (mark && mark !== ".") line.className = mark;
  if (title) line.title = title;
  return line;
}

function foldOf(lines) {
  const button = document.createElement("button");
  button.textContent = `Show ${lines.length} more lines`;
  for (const line of lines) line.hidden = true;
  button.addEventListener("click", () => {
    for (const line of lines) line.hidden = false;
    focusOn(lines[0]);
    button.remove();
  });
  return button;
}

function focusOn(line) {
  line.tabIndex = -1;
  line.focus();
}

// A source is one text node until it is opened, which keeps thousands of files quick.
function markLines(file) {
  const source = file.querySelector(".source:not(.marked)");
  if (!source) return;
  const marks = source.dataset.marks;
  const lines = source.textContent.split("\n").map((text, at) => lineOf(text, at + 1, marks[at]));
  const matters = (at) => /[nup]/.test(marks.slice(Math.max(0, at - CONTEXT), at + CONTEXT + 1));
  source.replaceChildren();
  source.classList.add("marked");
  for (const line of lines) source.append(line);
  for (let start = 0, end = 0; /[nup]/.test(marks) && start < lines.length; start = end + 1) {
    for (end = start; end < lines.length && !matters(end); ) end++;
    if (end - start >= SHORTEST_FOLD) lines[start].before(foldOf(lines.slice(start, end)));
  }
}

function goTo(hash) {
  const [, id, number] = /^#(f[0-9a-f]+)-(\d+)$/.exec(hash) ?? [];
  const file = id && document.getElementById(id);
  if (!file) return;
  file.hidden = false;
  file.open = true;
  markLines(file);
  const line = file.querySelector(`[data-line="${number}"]`) ?? file.querySelector("summary");
  let fold = line;
  while (fold.hidden) fold = fold.previousElementSibling;
  if (fold !== line) fold.click();
  focusOn(line);
}

function wireList(list) {
  const rows = [...list.querySelectorAll("details")];
  const names = new Map(rows.map((row) => [row, row.querySelector(".name").textContent]));
  const [filter, order] = [list.querySelector("input"), list.querySelector("select")];
  filter.hidden = false;
  filter.addEventListener("input", () => {
    const words = filter.value.toLowerCase().split(/\s+/);
    for (const [row, name] of names) {
      row.hidden = !words.every((word) => name.toLowerCase().includes(word));
    }
    const shown = rows.filter((row) => !row.hidden).length;
    list.querySelector("[role=status]").textContent =
      shown === rows.length ? shown : `${shown} of ${rows.length}`;
  });
  if (!order) return;
  order.hidden = false;
  order.addEventListener("change", () => {
    const byName = (a, b) => names.get(a).localeCompare(names.get(b));
    const byNumber = (a, b) => a.dataset[order.value] - b.dataset[order.value];
    const parent = list.querySelector(".rows");
    for (const row of rows.sort(order.value === "name" ? byName : byNumber)) parent.append(row);
  });
}

function wireTheme(button) {
  const show = (dark) => button.setAttribute("aria-pressed", dark);
  show(matchMedia("(prefers-color-scheme: dark)").matches);
  button.hidden = false;
  button.addEventListener("click", () => {
    const dark = button.getAttribute("aria-pressed") !== "true";
    document.documentElement.dataset.theme = dark ? "dark" : "light";
    show(dark);
  });
}

document.querySelectorAll(".list").forEach(wireList);
document.querySelectorAll(".file[open]").forEach(markLines);
wireTheme(document.getElementById("theme"));
document.addEventListener("toggle", ({ target }) => target.open && markLines(target), true);
document.addEventListener("click", ({ target }) => target.hash && goTo(target.hash));
document.addEventListener("keydown", (event) => {
  const filter = document.querySelector("#files input") ?? document.querySelector("input");
  if (event.key === "/" && filter && !event.target.matches("input")) {
    event.preventDefault();
    filter.focus();
  }
});
goTo(location.hash);
