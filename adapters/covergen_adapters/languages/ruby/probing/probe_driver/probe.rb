# frozen_string_literal: true

# Makes probe's calls. The protocol is in languages/probing/driven.py. Each batch runs in a child
# process, so neither a mutant nor a call that never ends outlives it.
require "json"
require_relative "calling"
require_relative "describing"

module CovergenProbe
  class Server
    CALL_SECONDS = 3
    MOST_HANGS = 2
    MOST_MEMORY = 2**30

    def serve
      requests = $stdin.dup.set_encoding("UTF-8")
      replies = $stdout.dup
      $stdin.reopen(File::NULL)
      $stdout.reopen(File::NULL, "w")
      $VERBOSE = nil
      requests.each_line do |line|
        replies.puts(JSON.generate(answer(JSON.parse(line))))
        replies.flush
      end
      exit!(0)
    end

    # One batch in a new process, where forks are not safe.
    def batch
      opening, calls, source = JSON.parse($stdin.read)
      writer = IO.new(3, "w:UTF-8")
      writer.sync = true
      $VERBOSE = nil
      load_source(opening)
      writer.puts
      make(calls, source, writer)
    ensure
      exit!(0)
    end

    private

    def answer(message)
      return load_source(message["open"]) if message["open"]
      return Describing.new(@file, @root).to_h if message["describe"]

      { results: results(message["calls"], message["source"]) }
    rescue StandardError, ScriptError, SystemExit => e
      { problem: e.full_message(highlight: false) }
    end

    # As the spec would: first what the runner loads for it, and then its own requires.
    def load_source(opening)
      @opening = opening
      @file, @root = opening.values_at("file", "root").map { |path| File.realpath(path) }
      require "rspec/core" unless opening["load_path"]
      Guards.shift_clock(ENV.fetch("COVERGEN_DAYS_LATER", "0").to_i)
      if opening["load_path"]
        $LOAD_PATH.unshift(*opening["load_path"].map { |folder| File.expand_path(folder) })
      else
        RSpec::Core::ConfigurationOptions.new([]).configure(RSpec.configuration)
      end
      eval(opening["requires"], TOPLEVEL_BINDING.dup, opening["spec"])
      require_source
      Guards.install
      { ready: true }
    end

    # A gem's inner file counts on its entry file, which only the Rakefile or another spec may load.
    def require_source
      require @file
    rescue NameError
      entry = "#{@file[%r{.*/lib/[^/]+(?=/)}]}.rb"
      raise unless File.file?(entry) && require(entry)

      retry
    end

    def results(calls, source)
      found = []
      (source ? 1 : MOST_HANGS).times do
        found += in_child(calls.drop(found.size), source)
        break if found.size == calls.size

        found << Calling::HANG
      end
      found
    end

    def in_child(calls, source)
      reader, writer = IO.pipe("UTF-8")
      child = @opening["fork"] ? fork { make(calls, source, writer) } : start_batch(calls, source, writer)
      writer.close
      reader.gets unless @opening["fork"] # It has loaded the source, so the limit on a call begins.
      found = []
      while IO.select([reader], nil, nil, CALL_SECONDS) && (line = reader.gets)&.end_with?("\n")
        found << JSON.parse(line)
      end
      Process.kill("KILL", child)
      Process.wait(child)
      reader.close
      found
    end

    def start_batch(calls, source, writer)
      input, feed = IO.pipe("UTF-8")
      child = spawn(RbConfig.ruby, "-EUTF-8", __FILE__, "batch", in: input, out: File::NULL, 3 => writer)
      input.close
      feed.write(JSON.generate([@opening, calls, source]))
      feed.close
      child
    end

    def make(calls, source, writer)
      $stderr.reopen(File::NULL, "w")
      limit_memory
      eval(source, TOPLEVEL_BINDING.dup, @file) if source
      $VERBOSE = false # Or `warn` would print nothing.
      calling = Calling.new(@file, @root, @opening["folder"])
      calls.each do |call|
        writer.puts(JSON.generate(calling.result(call)))
        break if source && calling.ran_away?
      end
    ensure
      exit!(0)
    end

    # macOS refuses a limit below what the process has already reserved.
    def limit_memory
      Process.setrlimit(:DATA, [MOST_MEMORY, Process.getrlimit(:DATA).last].min)
    rescue Errno::EINVAL
      nil
    end
  end
end

ARGV.delete("batch") ? CovergenProbe::Server.new.batch : CovergenProbe::Server.new.serve
