# frozen_string_literal: true

module CovergenDriver
  # Picks tests by the lines of the spec that were running as each was defined, and runs them in
  # the job's order. That finds `def`, `it` and `test`, and loops and macros around them.
  module Suite
    Test = Struct.new(:klass, :name, :origin, :number)
    FILE_LEVEL = ["<top (required)>", "<main>", "<compiled>"].freeze

    # Runs a parallel class's tests at once and in this thread, so that their order is known.
    class InTurn
      def <<(work)
        klass, name, reporter = work
        reporter.record(::Minitest.respond_to?(:run_one_method) ? ::Minitest.run_one_method(klass, name) : klass.new(name).run)
      end

      def size
        1
      end
    end

    # Makes a class run the given tests through its own `run`, which may have hooks around them.
    module Narrowed
      def runnable_methods
        Suite.batch_of(self) || super
      end
    end

    class << self
      # `name` is nil for the class itself.
      def note(klass, name, frames)
        file = frames.find { |frame| FILE_LEVEL.include?(frame.label) }&.path
        return if file.nil? || taken?

        lines = frames.select { |frame| frame.path == file }.map(&:lineno)
        origins = (noted[klass] ||= {})
        origins.delete(name)
        origins[name] = Origin.new(real(file), lines)
      end

      def run(job, options)
        @taken = true
        tests = chosen(job, options)
        CovergenDriver.report.planned = tests
        first = job.ranges("first")
        ordered(tests, job.value("variation").to_i).partition { |test| test.origin.within?(first) }.each do |part|
          part.chunk_while { |one, other| one.klass.equal?(other.klass) }.each { |batch| run_batch(batch, options) }
        end
      end

      # Whether the project's own run has begun. A later `Minitest.run` is a test's doing.
      def taken?
        @taken ||= false
      end

      def batch_of(klass)
        @batch.map(&:name) if @batch&.first&.klass.equal?(klass)
      end

      private

      def noted
        @noted ||= {}.compare_by_identity
      end

      def real(path)
        (@real ||= {})[path] ||= Job.real(path)
      end

      def chosen(job, options)
        tests = ::Minitest::Runnable.runnables.flat_map { |klass| tests_of(klass) }
        tests.each_with_index { |test, number| test.number = number }
        ranges = job.ranges("select")
        return tests.select { |test| test.origin.within?(ranges) } unless ranges.empty?

        only = options[:filter] || options[:include]
        tests.select { |test| (only.nil? || named?(test, only)) && !named?(test, options[:exclude]) }
      end

      def named?(test, filter)
        filter = Regexp.new(Regexp.last_match(1)) if filter.is_a?(String) && filter =~ %r{/(.*)/}
        [test.name, "#{test.klass}##{test.name}"].any? { |name| filter === name }
      end

      # In the order in which they are written, unless the class fixes another.
      def tests_of(klass)
        names = klass.runnable_methods
        written = noted.fetch(klass, {}).keys.each_with_index.to_h
        names = names.sort_by { |name| [written.fetch(name, -1), name] } unless fixed_order?(klass)
        names.map { |name| Test.new(klass, name, origin(klass, name)) }
      end

      # An inherited or included test belongs to the spec of the class that runs it.
      def origin(klass, name)
        origins = noted.fetch(klass, {})
        file, line = (klass.instance_method(name).source_location if klass.method_defined?(name))
        known = origins[name] || origins[nil] || Origin.new(real(file.to_s), [])
        Origin.new(known.spec, [*(line if file && real(file) == known.spec), *known.lines])
      end

      def fixed_order?(klass)
        order = %i[run_order test_order].find { |name| klass.respond_to?(name) }
        order && %i[alpha sorted].include?(klass.public_send(order))
      end

      def ordered(tests, variation)
        return tests if variation.zero?

        random = Random.new(variation)
        tests.group_by(&:klass).to_a.shuffle(random: random).flat_map do |klass, own|
          fixed_order?(klass) ? own : own.shuffle(random: random)
        end
      end

      def run_batch(batch, options)
        @batch = batch
        klass = batch.first.klass
        klass.singleton_class.prepend(Narrowed)
        reporter = CovergenDriver.report.reporter_for(batch)
        unfiltered = options.reject { |key, _| %i[filter include exclude].include?(key) }
        klass.public_send(klass.respond_to?(:run_suite) ? :run_suite : :run, reporter, unfiltered)
      ensure
        @batch = nil
      end
    end
  end
end
