import pytest

from covergen_adapters.languages.javascript import LANGUAGE
from covergen_core.syntax.document import parse


def read(text, path="a.test.ts"):
    return parse(LANGUAGE, path, text)


@pytest.mark.parametrize("extension", LANGUAGE.extensions)
def test_every_extension_parses_its_own_syntax(extension):
    own = "<number>a" if extension in (".ts", ".mts", ".cts") else "<b>{a}</b>"
    document = read(f"export const f = (a) => {own};", f"a{extension}")
    assert not document.root.has_error
    assert [(d.symbol, d.kind) for d in LANGUAGE.definitions(document)] == [("f", "function")]


def test_definitions_are_named_as_a_reader_would():
    text = """
    const LIMIT = 3;
    export default function () { const inner = () => 1; }
    class Cart { constructor() {} add = () => {}; get size() {} }
    Tree.prototype.walk = function () {};
    exports.parse = (text) => text;
    interface Item {}
    defineGetter(request, "xhr", function xhr() { return [].map(function inner() {}); });
    """
    symbols = [definition.symbol for definition in LANGUAGE.definitions(read(text))]
    assert " ".join(symbols) == (
        "LIMIT default Cart Cart.constructor Cart.add Cart.size Tree.walk parse Item xhr"
    )


@pytest.mark.parametrize(
    ("text", "name", "reported"),
    [
        ("describe('a', () => { it('it\\'s (b)', () => {}) })", "a > it's (b)", "a > it's (b)"),
        ("it.each([1])('adds %i. $x.y', () => {})", "adds %i. $x.y", "adds 1. z"),
        ("test.concurrent.each`a\n${1}`('$a?', () => {})", "$a?", "1?"),
        ("describe.for([1])('%s', () => { it('b', () => {}) })", "%s > b", "1 > b"),
        ("for (const n of ns) it(`is ${n}`, () => {})", "is ${n}", "is 2"),
        ("ns.forEach((n) => test('is ' + n, run))", "'is ' + n", "is 2"),
        ("describe(Cart.name, () => { it.todo('b') })", "Cart.name > b", "Cart > b"),
        ("it.skipIf(onCi)('a', { timeout: 1 }, () => {})", "a", "a"),
        ("test('a', async (t) => { await t.test('b', () => {}) })", "a", "a"),
        ("test.describe('a', () => { test.it(function b() {}) })", "a > b", "a > b"),
        ("const mine = test.extend({}); mine('a', () => {})", "a", "a"),
        ("function shared() { it('a', () => {}) }", "a", "x > y > a"),
        ("import { describe } from 'node:test'; describe('a', () => it('b', f))", "a > b", "b"),
    ],
)
def test_a_case_of_any_style_knows_its_reported_name(text, name, reported):
    [case] = LANGUAGE.cases(read(text))
    assert case.name == name
    assert case.is_reported_as(reported)
    assert not case.is_reported_as("unrelated")


def test_a_regular_expression_s_test_is_no_case():
    assert LANGUAGE.cases(read("/a/.test('a'); pattern.test('b', c); test(value)")) == []


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        ("expect(f()).toEqual([1])", "value"),
        ("await expect(f()).rejects.toThrow('no')", "value"),
        ("expect(f()).toMatchInlineSnapshot(`1`)", "value"),
        ("t.assert.deepEqual(f(), [1])", "value"),
        ("import { equal } from 'node:assert'; equal(f(), 1)", "value"),
        ("request(app).get('/').expect(200, 'ok', done)", "value"),
        ("await agent.post('/').send({}).expect(201)", "vague"),
        ("expect(f()).not.toBeNull()", "vague"),
        ("expect(() => f()).toThrow()", "vague"),
        ("expect(typeof f()).toBe('string')", "vague"),
        ("assert.throws(f, 'a label')", "vague"),
        ("assert.ok(result)", "vague"),
        ("expect(1 + 1).toBe(2)", "constant"),
        ("assert.equal(f(1), f(1))", "constant"),
        ("expect(f()).toMatchSnapshot()", "snapshot"),
    ],
)
def test_an_assertion_has_a_shape(text, shape):
    assert [assertion.shape for assertion in LANGUAGE.assertions(read(text))] == [shape]


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("await new Promise((r) => setTimeout(r, 50))", "no-sleep"),
        ("await Bun.sleep(5)", "no-sleep"),
        ("await new Promise((r) => setTimeout(r, 0))", None),
        ("vi.useFakeTimers(); new Promise((r) => setTimeout(r, 50)); Date.now()", None),
        ("setSystemTime(0); while (Date.now() < end) {}", "no-deadline-poll"),
        ("f(new Date())", "no-real-clock"),
        ("f(new Date('2020-01-01'))", None),
        ("if (process.platform === 'linux') f()", "no-os-specific"),
        ("readFileSync('/etc/hosts')", "no-os-specific"),
        ("normalise('/etc/hosts')", None),
        ("fetch('https://example.com')", "no-real-network"),
        ("fetch(`http://127.0.0.1:${port}`); parseUrl('https://example.com')", None),
        ("vi.stubGlobal('fetch', fake); fetch('https://example.com')", None),
        ("it.only('a', f)", "no-skipped-tests"),
        ("test('a', { skip: true }, f)", "no-skipped-tests"),
        ("test('a', () => page({ skip: 2 }).skip(1))", None),
    ],
)
def test_rules_name_what_is_unreliable_and_nothing_else(text, rule):
    assert {finding.kind for finding in LANGUAGE.violations(read(text))} == {rule} - {None}


def test_effects_and_inline_tests_are_found_in_a_source():
    source = read("fetch(url); Math.random();\nif (import.meta.vitest) {\n}", "a.ts")
    assert [finding.kind for finding in LANGUAGE.effects(source)] == ["network", "random"]
    assert [source.lines_of(node) for node in LANGUAGE.test_code(source)] == [range(2, 4)]


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("const Label = React.forwardRef<A, B>((props, ref) => <a />);", "Label"),
        ("export const Label = memo(forwardRef(function Inner() {})) as C;", "Label"),
        ("export default memo(() => <a />);", "default"),
        ("exports.list = asyncHandler(async () => {});", "list"),
        ("class A { save = debounce(() => {}, 5); }", "A.save"),
        ("const routes = { add: procedure.input(a).mutation(() => {}) };", "routes.add"),
        ("module.exports = factory(function () { function inner() {} });", "inner"),
    ],
)
def test_a_function_that_is_wrapped_in_a_call_has_the_name_of_the_result(code, name):
    definitions = LANGUAGE.definitions(parse(LANGUAGE, "a.tsx", code))
    assert [each.symbol for each in definitions if each.kind == "function"] == [name]
