# frozen_string_literal: true

module CovergenDriver
  # Loads specs so that one that is broken does not stop the rest.
  module Loading
    # For the object through which a runner's own loader requires the specs.
    module Guard
      private

      def require(path)
        Loading.spec?(path) ? Loading.guarded(path) { super } : super
      end
    end

    class << self
      # Whether this is the process that reports.
      def claim
        @claim ||= CovergenDriver.claim
      end

      # Loads the selected specs. With none selected, the block loads the whole suite.
      def specs
        return yield unless claim

        CovergenDriver.server&.before_specs { |helper| preload(helper) }
        selected.empty? ? yield : selected.each { |spec| guarded(spec) { require spec } }
      end

      # The files that the project's patterns match, in rake's order.
      def suite
        wanted, unwanted = %w[pattern except].map do |key|
          CovergenDriver.job.all(key).flatten.flat_map { |glob| Dir.glob(glob, base: Job::ROOT).sort }
        end
        (wanted - unwanted).uniq.map { |path| File.expand_path(path, Job::ROOT) }
      end

      def spec?(path)
        return false if @inside || !path.to_s.end_with?(".rb")

        (@specs ||= suite | selected).include?(File.expand_path(path))
      end

      def guarded(spec)
        claim
        @inside = true
        yield
      rescue Exception => e # rubocop:disable Lint/RescueException
        CovergenDriver.report.broken(Job.real(spec), e)
        require "minitest/autorun"
      ensure
        @inside = false
      end

      private

      def selected
        CovergenDriver.job.all("select").map { |spec, _| File.expand_path(spec, Job::ROOT) }.uniq
      end

      # A helper that fails here fails again when the spec requires it, and is reported then.
      def preload(helper)
        @inside = true
        require helper
      rescue StandardError, ScriptError, SystemExit
        nil
      ensure
        @inside = false
      end
    end
  end
end
