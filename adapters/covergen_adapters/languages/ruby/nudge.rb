# frozen_string_literal: true

# Changes a value as it leaves a mutated source: the same class, sign and keys, and other content.
# A value that cannot be changed comes back as the very same object.
$covergen = Module.new do
  tripped = Class.new(Exception)
  define_singleton_method(:trip) { raise tripped, "the mutant would have changed this value" }

  class << self
    def nudge(value, grow = true)
      changed = alter(value, {}.compare_by_identity, 0)
      changed << changed.last if grow && Array === value && !value.empty? && !same?(changed, value)
      changed
    rescue StandardError
      value
    end

    def nudge_wire(value, _grow = true)
      same?(nudge(value), value) ? value : trip
    end

    # An argument counts as output when it goes to a double or a fake.
    def hand(receiver, name, value)
      fake?(receiver, name) ? nudge(value) : value
    end

    def hand_wire(receiver, name, value)
      fake?(receiver, name) ? nudge_wire(value) : value
    end

    # A change to the copy of a collection is a lost write.
    def detach(value)
      collection?(value) ? value.dup : value
    end

    def detach_wire(value)
      collection?(value) ? trip : value
    end

    private

    def alter(value, seen, depth)
      case value
      when true, false then !value
      when Numeric then number(value)
      when String then value.dup.replace(text(value))
      when Symbol then text(value.to_s).to_sym
      when Time then value + 34_560_000 + 3661
      when nil, Module, Proc, Method, IO, Thread, Regexp then value
      when Object
        return value if depth > 6 || double?(value)

        seen.fetch(value) do
          seen[value] = value
          seen[value] = composite(value) { |part| alter(part, seen, depth + 1) }
        end
      else value
      end
    end

    def number(value)
      return value + 1 unless value.real?
      return value unless value.finite?

      step = value.abs / 2 + 1
      value.negative? ? value - step : value + step
    end

    def text(value)
      return value.b.succ.force_encoding(value.encoding) unless value.valid_encoding?

      shifted = value.tr("a-zA-Z0-9", "b-zaB-ZA1-90").tr("!-/:-@", "\"-/:-@!")
      shifted = shifted.gsub(/[^[:ascii:]]/) { |char| char.succ[-1] } unless shifted.ascii_only?
      shifted.sub(/(?=\n?\z)/) { shifted[/[[:alnum:]]/] || "x" }
    end

    def composite(value, &change)
      case value
      when Array then value.dup.replace(value.empty? ? [:changed] : value.map(&change))
      when Hash then entries(value, &change)
      when Range then Range.new(change[value.begin], change[value.end], value.exclude_end?)
      when Exception then fields(value.exception(text(value.message)), &change)
      when Enumerator::Lazy then value.map(&change)
      when Enumerator then Enumerator.new { |out| value.each { |item| out << change[item] } }
      else record(value, &change)
      end
    end

    def record(value, &change)
      return value + 400 if kind?(value, "Date")
      return value.class.new(value.empty? ? [:changed] : value.map(&change)) if kind?(value, "Set")
      return value.with(**value.to_h.transform_values(&change)) if kind?(value, "Data")
      return fields(value, &change) unless Struct === value

      value.dup.tap { |copy| value.each_pair { |name, part| copy[name] = change[part] } }
    end

    def entries(hash, &change)
      copy = hash.dup
      hash.each_pair { |key, part| copy[key] = change[part] }
      copy[:changed] = true if hash.empty?
      copy
    end

    def fields(object, &change)
      changed = object.instance_variables.map do |name|
        part = object.instance_variable_get(name)
        other = change[part]
        [name, other] unless same?(other, part)
      end.compact
      return object if changed.empty?

      copy = object.clone(freeze: false)
      changed.each { |name, part| copy.instance_variable_set(name, part) }
      copy
    end

    def same?(one, other)
      BasicObject.instance_method(:equal?).bind(one).call(other)
    end

    def kind?(value, name)
      Kernel.instance_method(:class).bind(value).call.ancestors.any? { |kind| kind.name == name }
    end

    def double?(value)
      kind?(value, "RSpec::Mocks::TestDouble")
    end

    def collection?(value)
      Array === value || Hash === value || String === value || kind?(value, "Set")
    end

    def fake?(receiver, name)
      return true if double?(receiver)

      code = Proc === receiver ? receiver : Kernel.instance_method(:method).bind(receiver).call(name)
      Array(code.source_location).first.to_s.match?(%r{/rspec/mocks/|/spec/support/|_spec\.rb\z})
    rescue NameError
      false
    end
  end
end
