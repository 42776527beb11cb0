import subprocess
from pathlib import Path

import pytest

from covergen_adapters.languages import ruby
from covergen_core.mutation.enumeration import mutants_of
from covergen_core.syntax.document import parse

LANGUAGE = ruby.LANGUAGE
SOURCE = parse(
    LANGUAGE,
    "lib/cart.rb",
    """\
# frozen_string_literal: true
require "json"
module Shop
  class Cart
    LIMIT = 0x10
    def initialize(items) = @items = items
    define_method(:size) { @items.size }

    def self.load(path)
      logger.info("loading #{path}")
      File.read(path) or raise IOError.new("unreadable")
    rescue Errno::ENOENT
      <<~TEXT
        none
      TEXT
    ensure
      close
    end

    def label(kind)
      @items.each { |item| yield item, kind: kind }
      width = measure(kind)
      case kind
      when :short then {a:width}
      else width > 2 ? "long" : nil
      end
    end
  end
end
""",
)


def test_definitions_know_their_class():
    symbols = [found.symbol for found in LANGUAGE.definitions(SOURCE) if found.kind == "function"]

    assert symbols == ["Cart.initialize", "Cart.size", "Cart.load", "Cart.label"]


def test_statements_imports_and_effects_are_found():
    assert {2, 10, 17, 22} <= {SOURCE.line_at(n.start_byte) for n in LANGUAGE.statements(SOURCE)}
    assert list(map(SOURCE.text_of, LANGUAGE.imports(SOURCE))) == ['require "json"']
    assert [(found.kind, found.line) for found in LANGUAGE.effects(SOURCE)] == [("files", 11)]


def test_output_is_what_leaves_a_method_by_any_path():
    mutants = mutants_of(LANGUAGE, SOURCE)

    assert [m.original for m in mutants if m.role == "output" and m.line > 11] == [
        *("<<~TEXT", "item", "kind", "{a:width}", '"long"', "nil")
    ]
    assert not [m for m in mutants if m.line in (2, 10)]


@pytest.mark.needs("ruby")
def test_every_mutant_compiles_and_keeps_its_lines(tmp_path):
    for number, mutant in enumerate(mutants_of(LANGUAGE, SOURCE)):
        planted = LANGUAGE.plant(SOURCE, mutant)
        assert planted.count("\n") == SOURCE.text.count("\n")
        (tmp_path / f"{number}.rb").write_text(planted)
    script = "ARGV.each { |file| RubyVM::InstructionSequence.compile_file(file) }"

    done = subprocess.run(
        ["ruby", "-e", script, *tmp_path.iterdir()], capture_output=True, text=True
    )

    assert done.returncode == 0, done.stderr


@pytest.mark.needs("ruby")
def test_a_nudge_changes_content_and_keeps_class_and_original():
    script = """
        require "set"; require "date"
        Point = Struct.new(:x)
        class Box
          attr_reader :inside
          def initialize; @inside = [1]; @me = self; end
          def ==(other); inside == other.inside; end
        end
        [0, -1, 0.5, 1r, true, "", "é", "$1", :a, [], [nil], {}, { a: 1 }.freeze, Set[1], 1..2,
         Point.new(1), Box.new.freeze, Time.at(0), Date.new(2000), KeyError.new("a")]
        .each do |value|
          before = value.inspect
          changed = $covergen.nudge(value)
          kept = (changed.class == value.class || value == true) && value.inspect == before
          puts before unless kept && changed != value
        end
        [nil, proc {}, Object.new, BasicObject.new, Point, $stdout]
          .each { |v| $covergen.nudge_wire(v) }
        begin; $covergen.nudge_wire(1); rescue Exception; puts "tripped"; end
    """
    support = Path(ruby.__file__).with_name("nudge.rb")

    done = subprocess.run(
        ["ruby", "-Ku", "-r", support, "-e", script], capture_output=True, text=True
    )

    assert (done.stdout, done.stderr) == ("tripped\n", "")
