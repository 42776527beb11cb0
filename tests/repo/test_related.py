import pytest

from covergen_core.api import Project
from covergen_core.plugins import Plugins
from covergen_core.repo.related import imported_names, module_name
from covergen_core.repo.toolbox import Toolbox

LANGUAGES = Plugins().languages


@pytest.mark.parametrize(
    "text",
    [
        "from shop import (\n    cart,  # (the basket)\n    tax,\n)\nother = 1\n",
        "from shop import cart, \\\n    tax\nother = 1\n",
        'import (\n\t"shop/cart" // (the basket)\n\t"shop/tax"\n)\nvar other = 1\n',
        "pub use shop::{\n    cart::{add, remove},\n    tax,\n};\nfn other() {}\n",
        "import {\n  cart,\n} from './tax'\nconst other = 1\n",
        "const cart = require('./tax')\nit('can use one', () => {\n  other()\n})\n",
    ],
)
def test_an_import_is_read_to_its_end_and_no_further(text):
    assert imported_names(text) & {"cart", "tax", "other"} == {"cart", "tax"}


@pytest.mark.parametrize(
    ("language", "path", "name"),
    [
        ("python", "shop/__init__.py", "shop"),
        ("python", "shop/index.py", "index"),
        ("javascript", "shop/index.ts", "shop"),
        ("rust", "shop/mod.rs", "shop"),
    ],
)
def test_the_language_says_which_files_go_by_their_folder(language, path, name):
    assert module_name(LANGUAGES[language], path) == name


@pytest.mark.parametrize(
    ("other", "text", "declared"),
    [
        ("tests/all.rs", "mod\n  tax ;", True),
        ("tests/all.rs", "// mod tax;\nmod tax {}", False),
        ("Cargo.toml", "[[test]]\nname = 'tax'", True),
        ("Cargo.toml", "[[test]]\nname = 'a'\npath = './tests/tax.rs'", True),
        ("Cargo.toml", '[package]\nname = "tax"', False),
    ],
)
def test_a_rust_spec_is_declared_by_a_module_or_a_target(tmp_path, other, text, declared):
    (tmp_path / "tests").mkdir()
    (tmp_path / other).write_text(text)
    project = Project(name="a", root=tmp_path, cwd=".", files=(other,))
    rust = LANGUAGES["rust"]

    assert rust.is_declared("tests/tax.rs", project, Toolbox([rust])) == declared
