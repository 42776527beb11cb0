import pytest

from covergen_core.api import Mutant
from covergen_core.mutation.selection import describe

LONG = 'fmt.Errorf("shop: no postage is known for the parcel %q: %w", parcel, err)'


@pytest.mark.parametrize(
    ("original", "replacement", "ending"),
    [
        ("a < b", "a <= b", "`a < b` changed to `a <= b`"),
        (LONG, f"<{LONG}, reworded>", '`<fmt.Errorf("shop: no..., reworded>`'),
        (f"{LONG} == x", f"{LONG} != x", '== x` changed to `...: %w", parcel, err) != x`'),
    ],
)
def test_the_change_is_in_sight_however_long_the_code(
    original: str, replacement: str, ending: str
) -> None:
    mutant = Mutant(
        source="shop.go",
        line=1,
        operator="comparison",
        start=0,
        end=len(original),
        original=original,
        replacement=replacement,
    )
    assert describe(mutant).endswith(ending)
