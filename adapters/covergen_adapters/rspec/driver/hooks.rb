# frozen_string_literal: true

require_relative "report"
require_relative "selection"
require_relative "server"

# Attaches to RSpec as it loads, whichever command loads it.
module CovergenDriver
  def self.main?(configuration = RSpec.configuration)
    (@configuration ||= configuration).equal?(configuration)
  end

  module Runner
    def self.prepended(runner)
      runner.singleton_class.prepend(Entry)
    end

    module Entry
      # Only the first RSpec run reports: a spec may start others, in this process or a new one.
      def run(*)
        return super unless CovergenDriver.claim

        RSpec::Core::Example.prepend(Example)
        begin
          super
        ensure
          CovergenDriver.finish
        end
      end
    end

    def run_specs(groups)
      return super unless CovergenDriver.main?(@configuration)

      CovergenDriver.started
      ordered = Selection.apply(CovergenDriver.job, groups)
      CovergenDriver.report.planned = groups.flat_map(&:descendants).flat_map(&:filtered_examples)
      super(ordered)
    end

    private

    def persist_example_statuses; end
  end

  module Configuration
    def load_spec_files
      return super unless CovergenDriver.main?(self)

      CovergenDriver.server&.before_specs { |helper| load_file_handling_errors(:require, helper) }
      force(fail_fast: false, dry_run: false, only_failures: false)
      inclusion_filter.delete(:last_run_status)
      job = CovergenDriver.job
      specs = job.all("select").map { |spec, _| File.expand_path(spec, Job::ROOT) }.uniq
      @files_to_run = specs if specs.any?
      Selection.specs = files_to_run
      was_quitting = RSpec.world.wants_to_quit
      super
      RSpec.world.wants_to_quit = was_quitting # One spec that does not load must not stop the rest.
      inclusion_filter.clear if specs.any? # A focus must not hide the examples asked for.
    end
  end

  module Example
    def initialize(*)
      super
      Selection.note(self, caller_locations)
    end
  end

  module Reporter
    def notify_non_example_exception(error, context)
      CovergenDriver.report.outside_examples(error, context) if CovergenDriver.main?(@configuration)
      super
    end
  end

  # The project's formatters would write files, and take longer than most examples.
  module Formatters
    def add(*)
      super unless equal?(RSpec.configuration.formatter_loader) && CovergenDriver.main?
    end
  end

  module Ordering
    def fetch(name, &fallback)
      strategy = super
      variation = CovergenDriver.job.value("variation").to_i
      shuffled = RSpec::Core::Ordering::Random === strategy || (name == :global && variation != 0)
      shuffled && CovergenDriver.main? ? Selection::Shuffle.new(variation) : strategy
    end
  end

  module RaiseError
    def matches?(block, negated = false, &check)
      matched = super
      if @actual_error && (negated ? matched : !matched)
        CovergenDriver.report.stray_error(@actual_error, negated || @eval_block ? :crashed : :wrong_error)
      end
      matched
    end
  end

  PATCHES = {
    "RSpec::Core::Configuration" => Configuration,
    "RSpec::Core::Formatters::Loader" => Formatters,
    "RSpec::Core::Ordering::Registry" => Ordering,
    "RSpec::Core::Reporter" => Reporter,
    "RSpec::Core::Runner" => Runner,
    "RSpec::Matchers::BuiltIn::RaiseError" => RaiseError
  }.freeze

  boot(report: RSpecReport, server: RSpecServer, patches: PATCHES)
end
