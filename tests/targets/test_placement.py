import pytest

from covergen_core.config.load import load_config
from covergen_core.plugins import Plugins
from covergen_core.repo.repo import Repo
from covergen_core.targets.placement import Placement
from support.projects import write

PACKAGED = ["p/x/b.py", "tests/__init__.py", "tests/x/__init__.py", "tests/x/test_b.py"]
APPS = ["manage.py", "cart/__init__.py", "cart/apps.py", "shop/__init__.py"]
APPS += ["shop/tests/__init__.py", "shop/tests/test_models.py"]


@pytest.mark.parametrize(
    ("runner", "files", "source", "spec"),
    [
        ("pytest", [], "src/pkg/a.py", "tests/pkg/test_a.py"),
        ("pytest", [], "pkg/__init__.py", "tests/test_pkg.py"),
        ("pytest", ["test/unit/a_test.py"], "pkg/a.py", "test/unit/a_test.py"),
        ("pytest", ["pkg/b.py", "tests/test_b.py"], "pkg/_a.py", "tests/test_a.py"),
        ("pytest", ["pkg/b.py", "pkg/tests/test_b.py"], "pkg/c/a.py", "pkg/c/tests/test_a.py"),
        ("pytest", ["pkg/x/b.py", "t/x/test_b.py"], "pkg/y/a.py", "t/y/test_a.py"),
        ("pytest", ["p/x/a.py", "t/x/test_a.py"], "p/y/a.py", "t/y/test_p_y_a.py"),
        ("pytest", ["checks/test_basic.py"], "pkg/a.py", "checks/test_a.py"),
        ("pytest", PACKAGED, "p/y/b.py", "tests/y/test_b.py"),
        ("unittest", PACKAGED, "p/y/a.py", "tests/y/test_a.py"),
        ("django", APPS, "cart/views.py", "cart/tests/test_views.py"),
        ("vitest", [], "src/a.ts", "src/a.test.ts"),
        ("vitest", ["src/b.ts", "test/b.spec.ts"], "src/[id].ts", "test/[id].spec.ts"),
        ("jest", [], "src/a.js", "src/__tests__/a.test.js"),
        ("bun", [], "src/x/a.ts", "src/__tests__/x/a.test.ts"),
        ("go", ["y/a_test.go"], "x/a.go", "x/a_test.go"),
        ("rspec", [], "app/models/a.rb", "spec/models/a_spec.rb"),
        ("cargo", ["tests/a.rs"], "src/a.rs", "src/a.rs"),
    ],
)
def test_tests_join_their_own_spec_or_follow_the_layout(tmp_path, runner, files, source, spec):
    assert spec_for(tmp_path, runner, dict.fromkeys([*files, source], ""), source) == spec


@pytest.mark.parametrize(
    ("existing", "imported", "spec"),
    [
        ("tests/test_user.py", "shop.users", "tests/test_user.py"),
        ("tests/test_shop_users.py", "shop.users", "tests/test_shop_users.py"),
        ("tests/test_user.py", "shop.user", "tests/test_users.py"),
        ("tests/test_user.py", "admin.users", "tests/test_users.py"),
        ("tests/test_user_mail.py", "shop.users", "tests/test_users.py"),
    ],
)
def test_a_spec_of_nearly_its_name_is_joined_if_it_imports_it(tmp_path, existing, imported, spec):
    files = {"shop/users.py": "", existing: f"from {imported} import find\n"}

    assert spec_for(tmp_path, "pytest", files, "shop/users.py") == spec


def test_a_spec_of_its_name_in_another_apps_folder_is_not_joined(tmp_path):
    spec = "from users.models import User\n"
    files = {"users/models.py": "", "orders/models.py": "", "orders/tests/test_models.py": spec}

    assert spec_for(tmp_path, "pytest", files, "users/models.py").startswith("users/tests/")


@pytest.mark.parametrize(("text", "joins"), [("def test_a(): install()", False), ("add()", True)])
def test_a_spec_in_a_folder_named_after_another_source_must_use_this_one(tmp_path, text, joins):
    files = {"p/cli.py": "", "p/yarn.py": "def add(): ...\n", "tests/cli/test_yarn.py": text}
    files |= {"p/b.py": "", "tests/test_b.py": ""}

    assert (spec_for(tmp_path, "pytest", files, "p/yarn.py") == "tests/cli/test_yarn.py") == joins


def spec_for(tmp_path, runner, files, source):
    write(tmp_path, files)
    plugins = Plugins()
    config = load_config(
        config_file=None, root=tmp_path, runner=runner, sources=["**/*"], plugins=plugins
    )
    return Placement(Repo(config, config.repos[0], plugins)).spec_for(source)


@pytest.mark.parametrize(
    ("others", "expected"),
    [({}, "src/webhook.test.ts"), ({"src/old.ts": "class Webhook {}"}, "src/index.test.ts")],
)
def test_a_spec_that_is_named_after_a_class_is_that_of_its_only_source(tmp_path, others, expected):
    files = {
        "src/index.ts": "export class Webhook { sign() {} }",
        "src/webhook.test.ts": "test('signs', () => new Webhook().sign());",
    }

    assert spec_for(tmp_path, "jest", files | others, "src/index.ts") == expected
