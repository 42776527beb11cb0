# frozen_string_literal: true

require_relative "loading"
require_relative "report"
require_relative "suite"

# Attaches to minitest and Rails as they load, whichever command loads them.
module CovergenDriver
  # Stands in for `Minitest.run`. The project's reporters never start: they would write files.
  module Run
    def run(args = [])
      return super if Suite.taken? || !Loading.claim

      begin
        CovergenDriver.started
        Suite.run(CovergenDriver.job, covergen_options(args))
        CovergenDriver.report.passed?
      ensure
        CovergenDriver.finish
      end
    end

    private

    # Sets minitest and its plugins up as its own `run` does.
    def covergen_options(args)
      load_plugins unless ::Minitest::VERSION.to_i >= 6 || args.delete("--no-plugins") || ENV["MT_NO_PLUGINS"]
      options = process_args(args)
      self.seed = options[:seed] if respond_to?(:seed=)
      srand(options[:seed])
      self.reporter = ::Minitest::CompositeReporter.new(::Minitest::SummaryReporter.new(options[:io], options))
      init_plugins(options)
      self.reporter = nil
      self.parallel_executor = Suite::InTurn.new
      options
    end
  end

  module Definitions
    def inherited(klass)
      Suite.note(klass, nil, caller_locations)
      super
    end

    def method_added(name)
      Suite.note(self, name.to_s, caller_locations) if name.start_with?("test_")
      super
    end
  end

  # Every attempt at a test ends here, so a plugin that retries cannot hide the one that failed.
  module Attempts
    def from(test)
      CovergenDriver.report.attempted(test)
      super
    end
  end

  module AssertRaises
    # minitest turns an error of another class into a failed assertion.
    def assert_raises(*expected)
      return super unless block_given?

      raised = nil
      super(*expected) do
        yield
      rescue Exception => e # rubocop:disable Lint/RescueException
        raised = e
        raise
      end
    rescue ::Minitest::Assertion => e
      CovergenDriver.report.stray_error(e, raised) if raised
      raise
    end
    ruby2_keywords :assert_raises
  end

  module RailsRunner
    include Loading::Guard

    def load_tests(*)
      Loading.specs { super }
    end
  end

  # The fork server, which lets each fork of a Rails application open its own database connection.
  class MinitestServer < Server
    private

    def preload
      return unless defined?(::ActiveRecord::Base) && !::ActiveRecord.autoload?(:Base)

      pools = ::ActiveRecord::Base.connection_handler.connection_pool_list.select { |pool| pool.respond_to?(:db_config) }
      pools.reject { |pool| pool.db_config.database.to_s.include?("memory") }.each(&:disconnect!)
    end

    # Rails forks its own test workers with the log open, and marks the threads that forks restart.
    def resources
      logs = ObjectSpace.each_object(File).select { |file| open?(file) && file.path.end_with?(".log") }
      super - logs.map(&:fileno) - Thread.list.select { |thread| thread.thread_variable_get(:fork_safe) }
    end
  end

  PATCHES = {
    "Minitest" => class_methods(Run),
    "Minitest::Assertions" => AssertRaises,
    "Minitest::Result" => class_methods(Attempts),
    "Minitest::Runnable" => class_methods(Definitions),
    "Rails::TestUnit::Runner" => class_methods(RailsRunner),
    # SimpleCov's exit hook may come before the tests, which run in an exit hook too.
    "SimpleCov" => class_methods(QuietSimpleCov)
  }.freeze

  boot(report: MinitestReport, server: MinitestServer, patches: PATCHES)
  TOPLEVEL_BINDING.receiver.singleton_class.prepend(Loading::Guard)
end
