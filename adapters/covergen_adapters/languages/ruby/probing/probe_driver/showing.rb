# frozen_string_literal: true

module CovergenProbe
  # Writes a result as RSpec's matcher for it, and as plain comparisons for other runners.
  class Showing
    LONGEST = 300
    MOST_ITEMS = 24
    DEEPEST = 4
    EXACT_DIGITS = 12

    class Unwritable < StandardError; end

    class << self
      attr_accessor :dir

      # `{matcher:, parts:, text:, view:}`, or nil for a value that no short assertion can pin.
      def expectation(value)
        views(value).each do |view|
          found = new.matcher(view.empty? ? value : look(value, view))
          return found.merge(view: view) if found[:matcher].size <= LONGEST
        rescue StandardError
          next
        end
        nil
      end

      def string(text)
        return text == dir ? "dir" : "File.join(dir, #{string(text[(dir.size + 1)..])})" if "#{text}/".start_with?("#{dir}/")
        return "#{text.dump}.b" if text.encoding == Encoding::BINARY && !text.ascii_only?
        raise Unwritable unless text.valid_encoding? && (text.ascii_only? || text.encoding == Encoding::UTF_8)

        text = text.dup.force_encoding(Encoding::UTF_8)
        %("#{text.gsub(/["\\]|#[{$@]|[^[:print:]]/) { |part| part.dump[1..-2] }}")
      end

      private

      def views(value)
        return [".string"] if value.is_a?(StringIO)

        has_text = ![Kernel, Array, Hash, Struct, Proc].include?(value.method(:to_s).owner)
        ["", *(".to_s" if has_text), *(".to_a" if value.is_a?(Enumerable) && !value.is_a?(Hash))]
      rescue StandardError
        []
      end

      def look(value, view)
        view == ".to_a" ? value.first(MOST_ITEMS + 1) : value.public_send(view[1..])
      end
    end

    def matcher(value)
      text = literal(value, 0)
      matcher = case value
                when nil then "be_nil"
                when true, false then "be(#{text})"
                when Array, Hash then "#{@loose ? "match" : "eq"}(#{text.sub(/\A\{ (.*) \}\z/, '\1')})"
                else @loose ? text.sub("a_value_within", "be_within").sub("an_object_having_", "have_") : "eq(#{text})"
                end
      { matcher: matcher, parts: checks(value, ""), text: @loose ? summary(value) : text }
    end

    protected

    attr_reader :loose

    # Each is `[path to a part of the value, "equal" or "near", what it must be]`.
    def checks(value, path)
      part = Showing.new
      text = part.literal(value, 0)
      return [[path, "equal", text]] unless part.loose

      case value
      when Float then [[path, "near", value.round(6).to_s]]
      when Array then checks(value.size, "#{path}.size") + value.each_with_index.flat_map { |item, at| checks(item, "#{path}[#{at}]") }
      when Hash then checks(value.keys, "#{path}.keys") + value.flat_map { |key, item| checks(item, "#{path}[#{literal(key, 0)}]") }
      else readers(value).flat_map { |name| checks(value.public_send(name), "#{path}.#{name}") }
      end
    end

    def summary(value)
      return "about #{value.round(4)}" if value.is_a?(Float)

      name = value.class.name.to_s.split("::").last
      "#{name.match?(/\A[AEIOU]/) ? "an" : "a"} #{name}"
    end

    def literal(value, depth)
      raise Unwritable if depth > DEEPEST || ((value.is_a?(Array) || value.is_a?(Hash)) && value.size > MOST_ITEMS)

      case value
      when nil, true, false, Symbol, Regexp then value.inspect
      when Integer then value.abs < 10_000 ? value.to_s : value.to_s.gsub(/(\d)(?=(\d{3})+\z)/, '\1_')
      when Float then float(value)
      when Rational then "Rational(#{value.numerator}, #{value.denominator})"
      when String then value.include?("#<") ? raise(Unwritable) : self.class.string(value)
      when Module then value.name || raise(Unwritable)
      when Range then value.begin.is_a?(Integer) ? value.inspect : raise(Unwritable)
      when Array then "[#{value.map { |item| literal(item, depth + 1) }.join(", ")}]"
      when Hash then value.empty? ? "{}" : "{ #{pairs(value, depth)} }"
      else attributes(value, depth)
      end
    end

    # The last digits of a long fraction differ from one platform to the next.
    def float(value)
      raise Unwritable if value.nan?
      return "#{"-" if value.negative?}Float::INFINITY" if value.infinite?
      return value.to_s if format("%.#{EXACT_DIGITS}g", value).to_f == value || !value.abs.between?(1e-3, 1e9)

      @loose = true
      "a_value_within(1e-5).of(#{value.round(6)})"
    end

    def pairs(hash, depth)
      hash.map do |key, item|
        label = key.is_a?(Symbol) && key.match?(/\A[a-z_]\w*\z/i) ? "#{key}:" : "#{literal(key, depth + 1)} =>"
        "#{label} #{literal(item, depth + 1)}"
      end.join(", ")
    end

    # Only what has a public reader: a spec should not know an object's insides.
    def readers(value)
      names = value.class.respond_to?(:members) ? value.class.members : value.instance_variables.map { |name| name[1..].to_sym }
      names.select { |name| value.respond_to?(name) && value.method(name).arity.zero? }
    end

    def attributes(value, depth)
      names = readers(value)
      raise Unwritable if names.empty?

      @loose = true
      "an_object_having_attributes(#{pairs(names.to_h { |name| [name, value.public_send(name)] }, depth)})"
    end
  end
end
