# frozen_string_literal: true

module CovergenDriver
  # Picks examples by the lines of the spec that were running as each was defined. That finds
  # loops, shared examples and macros as well as a plain `it`.
  module Selection
    class << self
      def specs=(paths)
        @specs = paths.to_h { |path| [File.expand_path(path), true] }
      end

      def note(example, frames)
        spec = frames.reverse_each.find { |frame| @specs&.key?(frame.path) }&.path
        lines = frames.select { |frame| frame.path == spec }.map(&:lineno)
        origins[example] = Origin.new(real(spec), lines) if spec
      end

      def origin(example)
        origins[example] ||= Origin.new(real(example.metadata[:absolute_file_path]), [])
      end

      # Narrows the run to the job's selection, and returns what to run, in order.
      def apply(job, groups)
        chosen = job.ranges("select")
        narrow(groups) { |example| within?(example, chosen) } unless chosen.empty?
        first = job.ranges("first")
        first.empty? ? groups : [Ahead.new(groups, first), *groups]
      end

      def narrow(groups, &keep)
        assign(groups) { |group| group.filtered_examples.select(&keep) }
      end

      def assign(groups)
        groups.flat_map(&:descendants).each do |group|
          RSpec.world.filtered_examples[group] = yield(group)
          group.instance_variable_set(:@descendant_filtered_examples, nil)
        end
      end

      def within?(example, ranges)
        origin(example).within?(ranges)
      end

      private

      def origins
        @origins ||= {}.compare_by_identity
      end

      def real(path)
        (@real ||= {})[path] ||= Job.real(path)
      end
    end

    # Stands among the groups, runs some of their examples early, and leaves them the rest.
    Ahead = Struct.new(:groups, :ranges) do
      def descendants
        []
      end

      def run(reporter)
        all = groups.flat_map(&:descendants).to_h { |group| [group, group.filtered_examples] }
        Selection.narrow(groups) { |example| Selection.within?(example, ranges) }
        passed = groups.map { |group| group.run(reporter) }.all?
        Selection.assign(groups) { |group| all[group] - group.filtered_examples }
        passed
      end
    end

    # An order that depends only on the seed.
    Shuffle = Struct.new(:seed) do
      def order(items)
        items.shuffle(random: Random.new(seed + items.size))
      end
    end
  end
end
