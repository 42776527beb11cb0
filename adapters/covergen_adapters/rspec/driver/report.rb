# frozen_string_literal: true

module CovergenDriver
  # Says how each example ended, and whether its own check or something else ended it.
  class RSpecReport < Report
    def initialize
      super
      @planned = []
      @stray = {}.compare_by_identity
    end

    attr_writer :planned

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

    private

    def entries
      @planned.map do |example|
        origin = Selection.origin(example)
        result = example.execution_result
        titles = example.example_group.parent_groups.reverse.map(&:description)
        { spec: origin.spec, lines: origin.lines, id: example.metadata[:scoped_id],
          titles: [*titles, example.metadata[:description_args].first].map(&:to_s),
          outcome: outcome(example, result), seconds: result.run_time.to_f,
          message: result.exception ? describe(result.exception) : "" }
      end
    end

    def outcome(example, result)
      return { passed: :passed, pending: :skipped }[result.status] unless result.status == :failed
      return :skipped if result.pending_fixed

      failure(causes(result.exception), @stray.fetch(example, []))
    end

    def causes(error)
      error.respond_to?(:all_exceptions) ? error.all_exceptions.flat_map { |e| causes(e) } : [error]
    end

    def spec_code?(frame)
      %r{_spec\.rb:|(\A|/)spec/support/}.match?(frame)
    end

    def runner_code?(frame)
      frame.include?("/rspec/core/")
    end
  end
end
