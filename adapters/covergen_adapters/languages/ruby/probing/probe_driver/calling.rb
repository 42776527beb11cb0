# frozen_string_literal: true

require_relative "guards"
require_relative "showing"

module CovergenProbe
  # Makes one call, and says what it did and which lines it ran.
  class Calling
    MOST_STEPS = ENV.key?("COVERGEN_DAYS_LATER") ? Float::INFINITY : 50_000
    ACCIDENTS = [NameError, FrozenError, SystemStackError, LocalJumpError].freeze
    UNUSABLE = { kind: "unusable" }.freeze
    HANG = UNUSABLE.merge(gist: "hang").freeze

    def initialize(file, root)
      @root = root
      @in_file = Hash.new { |known, path| known[path] = File.expand_path(path) == file }
      @texts = Hash.new { |known, path| known[path] = File.binread(path).lines }
      @trace = TracePoint.new(:line, :return, :raise) { |point| note(point) }
    end

    def result(call)
      @marks = {}
      @raised = []
      @steps = 0
      outcome = Guards.watching { @trace.enable { outcome_of(call) } }
      (ran_away? ? HANG : outcome || UNUSABLE).merge(marks: @marks.keys)
    end

    def ran_away?
      @steps > MOST_STEPS
    end

    private

    # Where a method returned tells `return if x` from the lines that follow it.
    def note(point)
      return @raised << [point.raised_exception, point.path, point.lineno] if point.event == :raise
      raise Guards::Stopped if (@steps += 1) > MOST_STEPS && @steps % 1000 == 1
      return unless @in_file[point.path]

      @marks[point.event == :line ? point.lineno : -point.lineno] = true
    end

    def outcome_of(call)
      scope = TOPLEVEL_BINDING.dup
      held = evaluate(call["held"], scope)
      scope.local_variable_set(:held, held)
      before = shown(held)
      begin
        value = evaluate(call["code"], scope)
      rescue StandardError, NotImplementedError, SystemStackError => e
        return raised(e)
      end
      after = shown(held)
      changed = after != before && (value.nil? || call["assigns"])
      expected = changed ? after : (shown(value) unless call["assigns"])
      expected && { kind: "returned", expected: expected.merge(of_held: changed) }
    rescue Exception # rubocop:disable Lint/RescueException
      nil
    end

    def evaluate(code, scope)
      eval("# frozen_string_literal: true\n#{code}", scope, "(probe)")
    end

    # Looking at a value runs code that the call did not.
    def shown(value)
      marks = @marks
      @marks = {}
      Showing.expectation(value)
    ensure
      @marks = marks
    end

    def raised(error)
      name = error.class.name
      gist = "#{name}: #{error.message.scrub.lines.first&.chomp}"
      return UNUSABLE.merge(gist: gist) unless deliberate?(error)
      return if error.message.include?("#<")

      message = Showing.string(error.message)
      { kind: "raised", gist: gist, expected: { matcher: "raise_error(#{name}, #{message})", message: message, text: name } }
    end

    # Whether the project's code raised it, as opposed to tripping over an argument.
    def deliberate?(error)
      _, path, line = @raised.find { |raised, *| raised.equal?(error) }
      return false if error.class.name.nil? || ACCIDENTS.any? { |type| error.is_a?(type) }
      return false unless path && File.expand_path(path).start_with?(@root) && File.file?(path)

      @texts[path][line - 1].to_s.match?(/\b(raise|fail)\b/) && !by_ruby?(error)
    end

    # On `raise Invalid if size < 0`, it may be the comparison that raised.
    def by_ruby?(error)
      error.message.match?(/\A(comparison of|no implicit conversion|wrong number of arguments \(|invalid value for)|can't be coerced/)
    end
  end
end
