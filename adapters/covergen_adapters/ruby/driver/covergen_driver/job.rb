# frozen_string_literal: true

module CovergenDriver
  # The spec that defined a test, and its lines that were running at the time.
  Origin = Struct.new(:spec, :lines) do
    def within?(ranges)
      ranges.fetch(spec, []).any? { |range| range.nil? || lines.any? { |line| range.cover?(line) } }
    end
  end

  # What covergen asks for: lines of a key and its values, parted by tabs and percent-encoded.
  class Job
    def self.real(path)
      File.realpath(path)
    rescue SystemCallError
      File.expand_path(path)
    end

    attr_reader :path

    def initialize(path)
      @path = path
      @rows = File.binread(path).split("\n").map do |line|
        line.split("\t", -1).map { |field| decode(field) }
      end.group_by(&:shift)
    end

    def all(key)
      @rows.fetch(key, [])
    end

    def value(key)
      all(key).flatten.first
    end

    def out(name)
      File.join(value("out"), name)
    end

    # A source or spec, named from the folder that the process started in.
    def locate(path)
      Job.real(File.expand_path(path, ROOT))
    end

    # The line ranges under a key, by spec. Nil stands for the whole spec.
    def ranges(key)
      all(key).group_by { |spec, _| locate(spec) }.transform_values do |rows|
        rows.map { |_, from, to| from && (from.to_i..to.to_i) }
      end
    end

    ROOT = real(Dir.pwd)

    private

    def decode(field)
      field.gsub(/%(\h\h)/) { Regexp.last_match(1).hex.chr }.force_encoding("UTF-8")
    end
  end
end
