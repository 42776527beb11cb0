# frozen_string_literal: true

# Makes probe's calls. The protocol is in languages/probing/driven.py. Each batch runs in a fork,
# so neither a mutant nor a call that never ends outlives it.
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

    private

    def answer(message)
      return load_source(message["open"]) if message["open"]
      return Describing.new(@file, @root).to_h if message["describe"]

      { results: results(message["calls"], message["source"]) }
    rescue StandardError, ScriptError, SystemExit => e
      { problem: e.full_message(highlight: false) }
    end

    # As the spec would: first what .rspec asks for, and then its own requires.
    def load_source(opening)
      @file, @root = opening.values_at("file", "root").map { |path| File.realpath(path) }
      require "rspec/core"
      Guards.shift_clock(ENV.fetch("COVERGEN_DAYS_LATER", "0").to_i)
      RSpec::Core::ConfigurationOptions.new([]).configure(RSpec.configuration)
      eval(opening["requires"], TOPLEVEL_BINDING.dup, opening["spec"])
      require @file
      Guards.install
      { ready: true }
    end

    def results(calls, source)
      found = []
      (source ? 1 : MOST_HANGS).times do
        found += in_fork(calls.drop(found.size), source)
        break if found.size == calls.size

        found << { kind: "unusable" }
      end
      found
    end

    def in_fork(calls, source)
      reader, writer = IO.pipe("UTF-8")
      child = fork { make(calls, source, writer) }
      writer.close
      found = []
      while IO.select([reader], nil, nil, CALL_SECONDS) && (line = reader.gets)&.end_with?("\n")
        found << JSON.parse(line)
      end
      Process.kill("KILL", child)
      Process.wait(child)
      reader.close
      found
    end

    def make(calls, source, writer)
      $stderr.reopen(File::NULL, "w")
      Process.setrlimit(:DATA, [MOST_MEMORY, Process.getrlimit(:DATA).last].min)
      eval(source, TOPLEVEL_BINDING.dup, @file) if source
      calling = Calling.new(@file, @root)
      calls.each do |call|
        writer.puts(JSON.generate(calling.result(call)))
        break if source && calling.ran_away?
      end
    ensure
      exit!(0)
    end
  end
end

CovergenProbe::Server.new.serve
