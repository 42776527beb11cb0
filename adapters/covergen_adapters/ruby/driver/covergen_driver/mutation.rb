# frozen_string_literal: true

module CovergenDriver
  # Ruby asks `load_iseq` before it reads any file. A mutant is compiled there, so the file on
  # disk, which a spec could read, never changes.
  module Mutation
    def self.install
      RubyVM::InstructionSequence.singleton_class.prepend(self) if defined?(RubyVM)
    end

    def self.compile(job, path)
      source, mutated = job.all("mutant").first
      return unless source && Job.real(path) == job.locate(source)

      RubyVM::InstructionSequence.compile(as_declared(mutated), path, Job.real(path))
    rescue SyntaxError => e
      CovergenDriver.report.broken("", e)
      raise
    end

    # The mutant comes as UTF-8, whatever encoding its magic comment names.
    def self.as_declared(file)
      text = File.binread(file).force_encoding("UTF-8")
      declared = text[/\A(?:#!.*\n)?\s*#.*coding\s*[:=]\s*([\w-]+)/, 1]
      declared ? text.encode(declared) : text
    rescue EncodingError
      text
    end

    def load_iseq(path)
      CovergenDriver.server&.loading(path)
      Mutation.compile(CovergenDriver.job, path) || (super if defined?(super))
    end
  end
end
