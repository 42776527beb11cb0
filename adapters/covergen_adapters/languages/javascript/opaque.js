// Runs with every mutant. The text of a function shows the mutant in it, so a spec that asks for
// that text gets an error, which is no kill.
const own = Function.prototype.toString;
const SPEC = /[._](test|spec)\.[cm]?[jt]sx?\b|[\\/](__tests__|tests?|spec)[\\/][^\\/]*$/;
if (!own.covergen) {
  const guarded = function toString() {
    const text = own.call(this);
    const frames = String(new Error().stack).split("\n").filter((line) => /:\d+:\d+\)?$/.test(line));
    const caller = frames.find((line) => !/\btoString\b/.test(line)) || "";
    if (SPEC.test(caller) && !/node_modules/.test(caller) && !text.includes("[native code]")) {
      throw new Error("covergen: a test of a function's text cannot catch a planted bug");
    }
    return text;
  };
  guarded.covergen = true;
  Reflect.defineProperty(Function.prototype, "toString", { value: guarded });
}
