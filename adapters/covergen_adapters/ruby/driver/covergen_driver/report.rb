# frozen_string_literal: true

module CovergenDriver
  # What a run showed. A runner's subclass gives `entries`, one for each test that was to run.
  class Report
    CHECKS = %w[
      RSpec::Expectations::ExpectationNotMetError Minitest::Assertion Test::Unit::AssertionFailedError
    ].freeze
    MOCKS = %w[RSpec::Mocks::MockExpectationError MockExpectationError].freeze
    # A double that is called in a way nobody prepared for stops any test, even one with no check.
    UNPREPARED = /received unexpected message|Please stub a default value first|No more expects available/.freeze

    def initialize
      @broken = {}
      @errors = []
    end

    def broken(spec, error)
      @broken[spec] ||= describe(error)
    end

    # Whether the error is a test's own check failing.
    def check?(error)
      kinds = error.class.ancestors.map(&:name)
      return !UNPREPARED.match?(message(error)) if (kinds & MOCKS).any?
      return true if (kinds & CHECKS).any?
      return spec_code?(error.backtrace&.first.to_s) if kinds.include?("NoMatchingPatternError")

      error.instance_of?(RuntimeError) && raised_by_spec?(error)
    end

    # One command may run several test processes in turn, so each has a file of its own.
    def write(job)
      File.binwrite(job.out("report-#{Process.pid}.json"),
                    Json.dump(version: 1, examples: entries, broken: @broken, errors: @errors))
    end

    private

    # `strays` has an outcome for each failed check that only stands for an error nobody expected.
    def failure(errors, strays)
      checks = errors.take_while { |error| check?(error) }.size
      return :failed if checks > strays.size

      checks.zero? ? :crashed : strays.first
    end

    # As `fail "why"` in a test is, and an error from a fake that the source called is not.
    def raised_by_spec?(error)
      frames = Array(error.backtrace).take_while { |frame| !runner_code?(frame) }
      frames.any? && frames.all? { |frame| spec_code?(frame) }
    end

    def describe(error)
      causes(error).map do |cause|
        frames = Array(cause.backtrace).select { |frame| frame.start_with?(Job::ROOT, "./") }
        places = frames.first(5).map { |frame| "  at #{frame.delete_prefix("#{Job::ROOT}/")}" }
        [headline(cause), *places].map { |line| Json.text(line) }.join("\n")
      end.join("\n\n")
    end

    # Runners spread "expected 1, got 2" over lines, and a summary shows only the first.
    def headline(error)
      text = message(error)
      return "#{error.class}: #{text}" unless error.class.name.to_s.start_with?("RSpec::", "Minitest::")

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
