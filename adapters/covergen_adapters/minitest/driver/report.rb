# frozen_string_literal: true

module CovergenDriver
  # Says how each test ended, and whether its own check or something else ended it.
  class MinitestReport < Report
    Ending = Struct.new(:failures, :seconds)

    def initialize
      super
      @planned = []
      @running = {}
      @endings = {}
      @stray = {}.compare_by_identity
    end

    attr_writer :planned

    def reporter_for(batch)
      @running = batch.to_h { |test| [test.name, test] }
      report = self
      listener = ::Minitest::AbstractReporter.new
      listener.define_singleton_method(:record) { |result| report.record(result) }
      ::Minitest::CompositeReporter.new(listener)
    end

    def attempted(test)
      record(test) if @running[test.name]&.klass.equal?(test.class)
    end

    # The first failure stands, whatever later attempts do.
    def record(result)
      test = @running[result.name]
      return outside_tests(result) unless test
      return if @endings[test.number]&.failures&.any?

      @endings[test.number] = Ending.new(result.failures.dup, result.time.to_f)
    end

    def stray_error(failure, error)
      @stray[failure] = :wrong_error unless check?(error)
    end

    def passed?
      @errors.empty? && @endings.values.all? { |ending| %i[passed skipped].include?(outcome(ending)) }
    end

    private

    # Such as a `before_all` hook that failed.
    def outside_tests(result)
      @errors << "#{result.name}: #{describe(result.failures)}" unless result.passed? || result.skipped?
    end

    def entries
      @planned.map do |test|
        ending = @endings[test.number]
        ended = ending && outcome(ending)
        { spec: test.origin.spec, lines: test.origin.lines, id: test.number.to_s,
          titles: [test.klass.to_s, test.name.sub(/\Atest_\d{4}_/, "")],
          outcome: ended, seconds: ending ? ending.seconds : 0.0,
          message: ended && ended != :skipped ? describe(ending.failures) : "" }
      end
    end

    def outcome(ending)
      errors = ending.failures.grep_v(::Minitest::Skip)
      return ending.failures.empty? ? :passed : :skipped if errors.empty?

      failure(causes(errors), errors.filter_map { |error| @stray[error] })
    end

    def causes(error)
      return error.flat_map { |each| causes(each) } if error.is_a?(Array)

      defined?(::Minitest::UnexpectedError) && error.is_a?(::Minitest::UnexpectedError) ? causes(error.error) : [error]
    end

    def spec_code?(frame)
      %r{\A(#{Regexp.escape(Job::ROOT)}/|\./)?(tests?|spec)/}.match?(frame)
    end

    def runner_code?(frame)
      frame.include?("/minitest/test.rb:")
    end
  end
end
