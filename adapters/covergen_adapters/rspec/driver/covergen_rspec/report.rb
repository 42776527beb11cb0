# frozen_string_literal: true

module CovergenRSpec
  # Says how each example ended, and whether its own check or something else ended it.
  class Report
    CHECKS = %w[
      RSpec::Expectations::ExpectationNotMetError Minitest::Assertion Test::Unit::AssertionFailedError
    ].freeze
    MOCK = "RSpec::Mocks::MockExpectationError"
    # A double that is called in a way nobody prepared for stops any test, even one with no check.
    UNPREPARED = /received unexpected message|Please stub a default value first/.freeze
    SPEC_CODE = %r{_spec\.rb:|(\A|/)spec/support/}.freeze

    def initialize
      @planned = []
      @broken = {}
      @errors = []
      @stray = {}.compare_by_identity
    end

    attr_writer :planned

    def broken(spec, error)
      @broken[spec] ||= describe(error)
    end

    def outside_examples(error, context)
      file = context[/while loading (.+?)(?:\.$|\.\s+- Did you mean| an `exit`)/i, 1]
      return @errors << "#{context}\n#{describe(error)}" unless file

      spec = RSpec.configuration.files_to_run.find { |path| Job.real(path) == Job.real(file) }
      broken(spec ? Job.real(spec) : "", error)
    end

    # `raise_error` turns an error that it did not want into a failed expectation.
    def stray_error(error, outcome)
      (@stray[RSpec.current_example] ||= []) << outcome unless check?(error)
    end

    def check?(error)
      kinds = error.class.ancestors.map(&:name)
      return !UNPREPARED.match?(message(error)) if kinds.include?(MOCK)
      return true if (kinds & CHECKS).any?

      return SPEC_CODE.match?(error.backtrace&.first.to_s) if kinds.include?("NoMatchingPatternError")

      error.instance_of?(RuntimeError) && raised_by_spec?(error)
    end

    def write(job)
      examples = @planned.map { |example| entry(example) }
      File.binwrite(job.out("report.json"),
                    Json.dump(version: 1, examples: examples, broken: @broken, errors: @errors))
    end

    private

    def entry(example)
      origin = Selection.origin(example)
      result = example.execution_result
      titles = example.example_group.parent_groups.reverse.map(&:description)
      { spec: origin.spec, lines: origin.lines, id: example.metadata[:scoped_id],
        titles: [*titles, example.metadata[:description_args].first].map(&:to_s),
        outcome: outcome(example, result), seconds: result.run_time.to_f,
        message: result.exception ? describe(result.exception) : "" }
    end

    def outcome(example, result)
      return { passed: :passed, pending: :skipped }[result.status] unless result.status == :failed
      return :skipped if result.pending_fixed

      checks = causes(result.exception).take_while { |error| check?(error) }.size
      strays = @stray.fetch(example, [])
      return :failed if checks > strays.size

      checks.zero? ? :crashed : strays.first
    end

    def causes(error)
      error.respond_to?(:all_exceptions) ? error.all_exceptions.flat_map { |e| causes(e) } : [error]
    end

    # As `fail "why"` in an example is, and an error from a fake that the source called is not.
    def raised_by_spec?(error)
      frames = Array(error.backtrace).take_while { |frame| !frame.include?("/rspec/core/") }
      frames.any? && frames.all? { |frame| SPEC_CODE.match?(frame) }
    end

    def describe(error)
      causes(error).map do |cause|
        frames = Array(cause.backtrace).select { |frame| frame.start_with?(Job::ROOT, "./") }
        places = frames.first(5).map { |frame| "  at #{frame.delete_prefix("#{Job::ROOT}/")}" }
        [headline(cause), *places].map { |line| Json.text(line) }.join("\n")
      end.join("\n\n")
    end

    # RSpec spreads "expected: 1, got: 2" over lines, and a summary shows only the first.
    def headline(error)
      text = message(error)
      return "#{error.class}: #{text}" unless error.class.name.to_s.start_with?("RSpec::")

      opening, rest = text.strip.split(/\n\n+/, 2)
      [opening.to_s.gsub(/\s*\n\s*/, " "), *rest].join("\n")
    end

    def message(error)
      Json.text(error.message.to_s)[0, 4000]
    rescue StandardError
      "(it has no readable message)"
    end
  end
end
