# frozen_string_literal: true

require "coverage.so"

module CovergenDriver
  # Owns Ruby's one Coverage module, and writes what it saw as lcov.
  module Lcov
    # SimpleCov and its like may read the counts, but neither restart nor clear them.
    module Shared
      %i[start setup resume suspend].each { |name| define_method(name) { |*, **| nil } }

      def result(*, **)
        running? ? peek_result : {}
      end
    end

    class << self
      def take_over(measure)
        Coverage.start(lines: true, branches: true) if measure
        Coverage.singleton_class.prepend(Shared)
      end

      def write(job)
        sources = job.all("measure").flatten
        return if sources.empty?

        loaded = by_real_path(Coverage.peek_result, sources)
        require "coverage"
        records = sources.map { |source| record(job.locate(source), loaded) }
        File.binwrite(job.out("#{Process.pid}.lcov"), records.join)
      end

      private

      def by_real_path(result, sources)
        names = sources.to_h { |source| [File.basename(source), true] }
        result.select { |path, _| names[File.basename(path)] }
              .group_by { |path, _| Job.real(File.expand_path(path, Job::ROOT)) }
      end

      def record(path, loaded)
        return "" unless File.file?(path)

        counts = loaded.key?(path) ? loaded[path].map(&:last) : [unloaded(path)]
        skipped = nocov_lines(path)
        rows = counts.flat_map { |count| line_rows(count[:lines]) + branch_rows(count[:branches]) }
        "SF:#{path}\n#{rows.reject { |line, _| skipped[line] }.map(&:last).join}end_of_record\n"
      end

      def unloaded(path)
        verbose = $VERBOSE
        $VERBOSE = nil
        { lines: Coverage.line_stub(path), branches: {} }
      rescue SyntaxError, StandardError
        { lines: [], branches: {} }
      ensure
        $VERBOSE = verbose
      end

      def line_rows(lines)
        lines.each.with_index(1).select { |hits, _| hits }
             .map { |hits, line| [line, "DA:#{line},#{hits}\n"] }
      end

      def branch_rows(branches)
        branches.flat_map do |(_kind, block, line), arms|
          arms.map { |(_, arm), hits| [line, "BRDA:#{line},#{block},#{arm},#{hits}\n"] }
        end
      end

      def nocov_lines(path)
        token = defined?(::SimpleCov.nocov_token) ? ::SimpleCov.nocov_token : "nocov"
        marker = /\A\s*#\s*:#{Regexp.escape(token)}:/
        inside = false
        File.binread(path).each_line.with_index(1).to_h do |text, line|
          inside = !inside if marker.match?(text)
          [line, inside]
        end
      end
    end
  end
end
