# frozen_string_literal: true

# Starts the driver, attaches a runner's hooks to its classes as they load, and ends the run.
module CovergenDriver
  class << self
    attr_accessor :job, :server
    attr_reader :report

    # `patches` gives the module to prepend to each class, by the name of the class.
    def boot(report:, server:, patches:)
      @report = report.new
      @server = server.new(job) if job.value("serve")
      Lcov.take_over(@server || job.value("measure"))
      Mutation.install if @server || job.value("mutant")
      watch_classes(patches.merge("Bundler::Definition" => KeepLockfile, "Bundler::SharedHelpers" => class_methods(StayFirst)))
    end

    # Makes this the process that reports. False if it, or one that started it, already is.
    def claim
      return false unless ENV.key?("COVERGEN_RUBY_JOB")

      [ENV, *([::Bundler::ORIGINAL_ENV] if defined?(::Bundler::ORIGINAL_ENV))].each { |env| leave(env) }
      File.write(job.out("started"), "")
      server&.open
      true
    end

    def started
      @pid = Process.pid
    end

    # A process that a test forked ends without a report.
    def finish
      return unless @pid.nil? || @pid == Process.pid

      report.write(job)
      Lcov.write(job)
      ::SimpleCov.singleton_class.prepend(QuietSimpleCov) if defined?(::SimpleCov)
    end

    # A patch that puts the methods of `mod` ahead of a class's own class methods.
    def class_methods(mod)
      Module.new { define_singleton_method(:prepended) { |target| target.singleton_class.prepend(mod) } }
    end

    private

    # The programs that a spec starts must not load the driver, which they may not even find.
    def leave(env)
      env.delete("COVERGEN_RUBY_JOB")
      %w[RUBYOPT BUNDLER_ORIG_RUBYOPT].each do |name|
        env[name] = env[name].sub(/-rcovergen_driver ?/, "") if env[name]
      end
    end

    def watch_classes(waiting)
      name_of = Module.instance_method(:name)
      TracePoint.new(:end) do |point|
        patch = waiting.delete(name_of.bind(point.self).call)
        point.self.prepend(patch) if patch
      end.enable
    end
  end

  # SimpleCov's report, minimum and coverage/ folder belong to the project's own runs.
  module QuietSimpleCov
    def at_exit_behavior; end
    def run_exit_tasks!; end
  end

  # `bundle exec` puts Bundler ahead of the driver for the next Ruby, where it would load the gemspec unseen.
  module StayFirst
    private

    def set_rubyopt
      super
      ours, others = ENV["RUBYOPT"].to_s.split.partition { |option| option == "-rcovergen_driver" }
      ENV["RUBYOPT"] = (ours + others).join(" ") if ours.any?
    end
  end

  module KeepLockfile
    def lock(*); end
    def write_lock(*); end
  end
end
