# frozen_string_literal: true

# Attaches to RSpec and Bundler as they load, whichever command loads them.
module CovergenRSpec
  class << self
    attr_accessor :job, :server
    attr_reader :report

    def boot(path)
      @job = Job.new(path)
      @report = Report.new
      @server = Server.new(@job) if @job.value("serve")
      Lcov.take_over(@server || @job.value("measure"))
      Mutation.install if @server || @job.value("mutant")
      watch_classes
    end

    # Only the first RSpec run reports: a spec may start others, in this process or a new one.
    def claim
      return yield unless ENV.key?("COVERGEN_RSPEC_JOB")

      [ENV, *([::Bundler::ORIGINAL_ENV] if defined?(::Bundler::ORIGINAL_ENV))].each { |env| leave(env) }
      File.write(job.out("started"), "")
      RSpec::Core::Example.prepend(Example)
      server&.open
      begin
        yield
      ensure
        finish
      end
    end

    def main?(configuration = RSpec.configuration)
      (@configuration ||= configuration).equal?(configuration)
    end

    def started
      @pid = Process.pid
    end

    private

    # The programs that a spec starts must not load the driver, which they may not even find.
    def leave(env)
      env.delete("COVERGEN_RSPEC_JOB")
      %w[RUBYOPT BUNDLER_ORIG_RUBYOPT].each do |name|
        env[name] = env[name].sub(/-rcovergen_rspec ?/, "") if env[name]
      end
    end

    def finish
      return unless @pid.nil? || @pid == Process.pid

      report.write(job)
      Lcov.write(job)
      ::SimpleCov.singleton_class.prepend(QuietSimpleCov) if defined?(::SimpleCov)
    end

    def watch_classes
      name_of = Module.instance_method(:name)
      waiting = PATCHES.dup
      TracePoint.new(:end) do |point|
        patch = waiting.delete(name_of.bind(point.self).call)
        point.self.prepend(patch) if patch
      end.enable
    end
  end

  # Its report, its minimum and its coverage/ folder belong to the project's own runs.
  module QuietSimpleCov
    def at_exit_behavior; end
    def run_exit_tasks!; end
  end

  module KeepLockfile
    def lock(*); end
    def write_lock(*); end
  end

  module Runner
    def self.prepended(runner)
      runner.singleton_class.prepend(Entry)
    end

    module Entry
      def run(*)
        CovergenRSpec.claim { super }
      end
    end

    def run_specs(groups)
      return super unless CovergenRSpec.main?(@configuration)

      CovergenRSpec.started
      ordered = Selection.apply(CovergenRSpec.job, groups)
      CovergenRSpec.report.planned = groups.flat_map(&:descendants).flat_map(&:filtered_examples)
      super(ordered)
    end

    private

    def persist_example_statuses; end
  end

  module Configuration
    def load_spec_files
      return super unless CovergenRSpec.main?(self)

      CovergenRSpec.server&.before_specs(self)
      force(fail_fast: false, dry_run: false, only_failures: false)
      inclusion_filter.delete(:last_run_status)
      job = CovergenRSpec.job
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
      CovergenRSpec.report.outside_examples(error, context) if CovergenRSpec.main?(@configuration)
      super
    end
  end

  # The project's formatters would write files, and take longer than most examples.
  module Formatters
    def add(*)
      super unless equal?(RSpec.configuration.formatter_loader) && CovergenRSpec.main?
    end
  end

  module Ordering
    def fetch(name, &fallback)
      strategy = super
      variation = CovergenRSpec.job.value("variation").to_i
      shuffled = RSpec::Core::Ordering::Random === strategy || (name == :global && variation != 0)
      shuffled && CovergenRSpec.main? ? Selection::Shuffle.new(variation) : strategy
    end
  end

  module RaiseError
    def matches?(block, negated = false, &check)
      matched = super
      if @actual_error && (negated ? matched : !matched)
        CovergenRSpec.report.stray_error(@actual_error, negated || @eval_block ? :crashed : :wrong_error)
      end
      matched
    end
  end

  PATCHES = {
    "Bundler::Definition" => KeepLockfile,
    "RSpec::Core::Configuration" => Configuration,
    "RSpec::Core::Formatters::Loader" => Formatters,
    "RSpec::Core::Ordering::Registry" => Ordering,
    "RSpec::Core::Reporter" => Reporter,
    "RSpec::Core::Runner" => Runner,
    "RSpec::Matchers::BuiltIn::RaiseError" => RaiseError
  }.freeze
end
