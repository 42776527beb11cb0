"""`XUnitLanguage`, through the Java example."""

import os
from importlib import import_module

import pytest

from covergen_core.api import MergeError
from covergen_core.testing import parse
from support.projects import code

JAVA = (import_module if os.environ.get("CI") else pytest.importorskip)(
    "covergen_java.language"
).Java()
SPEC = """
    package shop;

    import static org.junit.jupiter.api.Assertions.assertEquals;

    import org.junit.jupiter.api.Test;

    class CartTest {
        @BeforeEach
        void fill() { cart.add(1); }

        @Test
        void adds() { assertEquals(1, one()); } // Café.

        @Nested
        class Empty {
            @Test
            void isFree() {}
        }

        int one() { return 1; }
    }
    """


def java(text):
    return parse(JAVA, "CartTest.java", code(text))


def merged(candidate, spec=SPEC):
    return JAVA.merge(java(spec), java(candidate))


def test_a_candidate_joins_the_specs_class_whatever_its_own_is_called():
    candidate = """
        package shop;

        import static org.junit.jupiter.api.Assertions.assertTrue;
        import java.util.List;
        import org.junit.jupiter.api.Test;

        class Generated {
            @BeforeEach
            void fill() { cart.add(1); }

            /** Ünïcode. */
            @Test
            void adds() { assertTrue(one() > 0); }

            @Nested
            class Empty {
                @Test
                void isLight() {}
            }

            int one() { return 1; }
        }

        class Fake {}
        """

    assert merged(candidate) == code("""
        package shop;

        import static org.junit.jupiter.api.Assertions.assertEquals;
        import static org.junit.jupiter.api.Assertions.assertTrue;

        import java.util.List;
        import org.junit.jupiter.api.Test;

        class CartTest {
            @BeforeEach
            void fill() { cart.add(1); }

            @Test
            void adds() { assertEquals(1, one()); } // Café.

            @Nested
            class Empty {
                @Test
                void isFree() {}

                @Test
                void isLight() {}
            }

            int one() { return 1; }

            /** Ünïcode. */
            @Test
            void adds2() { assertTrue(one() > 0); }
        }

        class Fake {}
        """)


def test_a_spec_with_no_imports_and_no_members_takes_both():
    candidate = "import a.B;\nclass A {\n  @Test void b() {}\n}\n"

    assert merged(candidate, "// About A.\nclass A {}\n") == (
        "import a.B;\n\n// About A.\nclass A {\n  @Test void b() {}\n}\n"
    )


def test_merging_a_spec_with_itself_changes_nothing():
    assert merged(SPEC) == code(SPEC)


@pytest.mark.parametrize(
    ("members", "said"),
    [
        ("int one() { return 2; }", "another `one`"),
        ("@AfterEach void clear() {}", "`clear` would also run for the existing cases"),
        ("void broken( {", "does not parse"),
    ],
)
def test_what_would_change_an_existing_case_is_refused(members, said):
    with pytest.raises(MergeError, match=said):
        merged(f"class CartTest {{ @Test void b() {{}} {members} }}")


def test_cases_are_named_by_their_classes_and_rows_belong_to_them():
    adds, is_free = JAVA.cases(java(SPEC))

    assert is_free.name == "CartTest > Empty > isFree"
    assert adds.is_reported_as("CartTest > adds(int)[2]")
    assert not adds.is_reported_as("CartTest > addsTwice")


def test_removing_a_case_after_a_trailing_comment_keeps_the_next_line_as_code():
    spec = java("class A {\n  int a; // Note.\n  @Test void b() {} int c;\n}\n")

    rest = spec.reparse(JAVA.without_cases(spec, JAVA.cases(spec)))

    assert [each.name for each in JAVA.definitions(rest)] == ["A", "a", "c"]


def test_assertions_have_the_shapes_that_the_queries_give():
    spec = java("class A { void b() { assertEquals(1, a); assertNotNull(a); assertTrue(true); } }")

    assert [each.shape for each in JAVA.assertions(spec)] == ["value", "vague", "constant"]
