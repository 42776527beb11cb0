"""How each assertion library spells the few checks that `probe` writes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

_ERROR = "(() => {actual}, {{ name: {name}, message: {expected} }});"


@dataclass(frozen=True, kw_only=True)
class Library:
    """Templates. The first four are named after the comparisons in `probe_driver/showing.mjs`."""

    same: str
    equal: str
    like: str
    close: str
    throws: str
    rejects: str = "await rejects" + _ERROR
    """By default node:assert's, since chai needs a plugin to expect a rejection."""
    by_value: Mapping[str, str] = field(default_factory=dict)
    """Templates for the expected values that need a check of their own."""
    matches_partly: bool = False
    """Whether `like` ignores the properties that the expected value lacks."""
    is_suffix: bool = False
    """Whether a check is a property of the value, so that an `await` needs brackets."""


_STRICT_ASSERT = Library(
    same="assert.equal({actual}, {expected});",
    equal="assert.deepEqual({actual}, {expected});",
    like="assert.deepEqual(structuredClone({actual}), {expected});",
    close="assert.equal(Number(({actual}).toFixed(6)), {expected});",
    throws="assert.throws" + _ERROR,
    rejects="await assert.rejects" + _ERROR,
)

_EXPECT = Library(
    same="expect({actual}).toBe({expected});",
    equal="expect({actual}).toEqual({expected});",
    like="expect({actual}).toMatchObject({expected});",
    close="expect({actual}).toBeCloseTo({expected}, 5);",
    throws="expect(() => {actual}).toThrow({expected});",
    rejects="await expect({actual}).rejects.toThrow({expected});",
    by_value={
        "undefined": "expect({actual}).toBeUndefined();",
        "null": "expect({actual}).toBeNull();",
        "NaN": "expect({actual}).toBeNaN();",
    },
    matches_partly=True,
)

LIBRARIES = {
    "expect": _EXPECT,
    "jasmine": replace(
        _EXPECT,
        like="expect(structuredClone({actual})).toEqual({expected});",
        throws="expect(() => {actual}).toThrowError({expected});",
        rejects="await expectAsync({actual}).toBeRejectedWithError({expected});",
        matches_partly=False,
    ),
    "strict assert": _STRICT_ASSERT,
    "assert": replace(
        _STRICT_ASSERT,
        same="assert.strictEqual({actual}, {expected});",
        equal="assert.deepStrictEqual({actual}, {expected});",
        like="assert.deepStrictEqual(structuredClone({actual}), {expected});",
        close="assert.strictEqual(Number(({actual}).toFixed(6)), {expected});",
    ),
    "chai assert": Library(
        same="assert.strictEqual({actual}, {expected});",
        equal="assert.deepEqual({actual}, {expected});",
        like="assert.deepEqual(structuredClone({actual}), {expected});",
        close="assert.closeTo({actual}, {expected}, 0.000005);",
        throws="assert.throws(() => {actual}, {expected});",
        by_value={"NaN": "assert.isNaN({actual});"},
    ),
    "chai expect": Library(
        same="expect({actual}).to.equal({expected});",
        equal="expect({actual}).to.deep.equal({expected});",
        like="expect(structuredClone({actual})).to.deep.equal({expected});",
        close="expect({actual}).to.be.closeTo({expected}, 0.000005);",
        throws="expect(() => {actual}).to.throw({expected});",
        by_value={"NaN": "expect({actual}).to.deep.equal(NaN);"},
    ),
    # Only what chai's `should` and should.js have in common.
    "should": Library(
        same="{actual}.should.equal({expected});",
        equal="{actual}.should.eql({expected});",
        like="structuredClone({actual}).should.eql({expected});",
        close="{actual}.should.be.approximately({expected}, 0.000005);",
        throws="(() => {actual}).should.throw({expected});",
        by_value=dict.fromkeys(
            ("undefined", "null", "NaN"), "Object.is({actual}, {expected}).should.equal(true);"
        ),
        is_suffix=True,
    ),
}
