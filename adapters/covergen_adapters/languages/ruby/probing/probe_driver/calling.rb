# frozen_string_literal: true

require "stringio"
require_relative "folder"
require_relative "guards"
require_relative "showing"

module CovergenProbe
  # Makes one call, and says what it did and which lines it ran. See languages/probing/scripted.py.
  class Calling
    MOST_STEPS = ENV.key?("COVERGEN_DAYS_LATER") ? Float::INFINITY : 50_000
    ACCIDENTS = [NameError, FrozenError, SystemStackError, LocalJumpError].freeze
    UNUSABLE = { kind: "unusable" }.freeze
    HANG = UNUSABLE.merge(gist: "hang").freeze

    def initialize(file, root, dir)
      @root = root
      Showing.dir = dir
      # A logger may have kept the real stream, which a test has to capture in another way.
      kept = @kept = []
      { STDOUT => -> { $stdout }, STDERR => -> { $stderr } }.each do |real, current|
        real.define_singleton_method(:write) { |*texts| current.call.equal?(real) ? 0 : (kept << current.call).last.write(*texts) }
      end
      @in_file = Hash.new { |known, path| known[path] = File.expand_path(path) == file }
      @texts = Hash.new { |known, path| known[path] = File.binread(path).lines }
      @trace = TracePoint.new(:line, :return, :raise) { |point| note(point) }
    end

    def result(call)
      @kept.clear
      @marks, @raised, @steps, @marking = {}, [], 0, false
      Guards.folder = @folder = (Folder.new(Showing.dir, call["content"]) if call["in_folder"])
      outcome = Guards.watching { @trace.enable { outcome_of(call) } }
      outcome = nil if @folder && !@folder.used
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
      return unless @marking && @in_file[point.path]

      @marks[point.event == :line ? point.lineno : -point.lineno] = true
    end

    def outcome_of(call)
      thunks = [[call["act"]], call["fakes"], call["looks"]].map { |codes| "[#{codes.map { |code| "-> { #{code} }" }.join(", ")}]" }
      prepare = eval("# frozen_string_literal: true\n->(dir) { #{[*call["set_up"], "[#{thunks.join(", ")}]"].join("; ")} }", TOPLEVEL_BINDING.dup, "(probe)")
      (act,), fakes, looks = set_up(prepare)
      $stdout, $stderr = printed = [StringIO.new, StringIO.new]
      begin
        @marking = true
        value = act.call
      rescue StandardError, NotImplementedError, SystemStackError => e
        return raised(e)
      ensure
        @marking, $stdout, $stderr = false, STDOUT, STDERR
      end
      found = call["fakes"].zip(fakes).map { |name, fake| check("fake", name, &fake) }
      found += %w[stdout stderr].zip(printed).map do |name, stream|
        check("print", @kept.include?(stream) ? "#{name}_from_any_process" : name) { stream.string } if stream.size.positive?
      end
      found += Guards.watching(false) { @folder&.changes }.to_a.map { |name, text| check("file", name) { text } }
      assigns = call["act"].match?(/\A[\w:]+(\.\w+|\[.*\]) = /)
      void = value.nil? || assigns || (!call["holder"].empty? && looks.last.call.equal?(value))
      found += changes(call["looks"], looks, prepare) if void || call["changes"]
      found.unshift(check("result", "") { value }) unless assigns || (void && found.any?)
      outcome("returned", found)
    rescue Exception # rubocop:disable Lint/RescueException
      nil
    end

    def set_up(prepare)
      Guards.setting_up = true
      prepare.call(Showing.dir)
    ensure
      Guards.setting_up = false
    end

    # A look may itself change the object, so the state before the call is read from a twin.
    def changes(codes, looks, prepare)
      seen = ->(all) { codes.zip(all).map { |code, look| check("look", code, &look) } }
      codes.empty? ? [] : seen.call(looks) - seen.call(set_up(prepare).last)
    end

    def check(of, subject)
      Guards.watching { Showing.expectation(yield)&.merge(of: of, subject: subject) }
    rescue StandardError, NotImplementedError
      nil
    end

    def outcome(kind, checks)
      { kind: kind, expected: { checks: checks.compact, made: @folder&.made.to_a } }
    end

    def raised(error)
      name = error.class.name
      gist = "#{name}: #{error.message.scrub.lines.first&.chomp}"
      return UNUSABLE.merge(gist: gist) unless deliberate?(error)
      return if error.message.include?("#<")

      text = Showing.string(error.message)
      outcome("raised", [{ of: "error", subject: "", matcher: "raise_error(#{name}, #{text})", text: text, name: name }]).merge(gist: gist)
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
