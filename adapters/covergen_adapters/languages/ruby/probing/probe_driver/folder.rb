# frozen_string_literal: true

require "fileutils"

module CovergenProbe
  # The temporary folder of a call. The files that it looks for there are made on demand.
  class Folder
    ACTIONS = %i[new open read readlines binread foreach exist? file? directory? size entries children write binwrite mkdir].freeze
    # No link can be made here, so a path's text tells where it leads.
    PORTABLE = %r{\A(/\.?\w[\w.-]*)*\z}.freeze

    attr_reader :made, :used

    def initialize(dir, content)
      @dir, @content, @made, @written = dir, content, [], []
      FileUtils.rm_rf(dir)
      Dir.mkdir(dir)
    end

    def admits?(action, path = nil, mode = nil, *)
      return false unless ACTIONS.include?(action) && String === path && path.start_with?(@dir) && path[@dir.size..].match?(PORTABLE)

      if action.match?(/write|mkdir/) || (action.match?(/new|open/) && mode.to_s.match?(/\A[wa\d]/))
        @written |= [path]
      elsif @content
        make(action.match?(/entries|children/) ? "#{path}/notes.txt" : path, action.match?(/read|open/))
      end
      @used = true
    end

    # Each file that was written, with its text.
    def changes
      @written.select { |path| File.file?(path) }.map { |path| [path[(@dir.size + 1)..], File.read(path)] }
    end

    private

    def make(path, read = false)
      return if File.exist?(path)

      make(File.dirname(path))
      file = read || File.basename(path).include?(".")
      file ? File.write(path, @content) : Dir.mkdir(path)
      @made << [path[(@dir.size + 1)..], (@content if file)]
    end
  end
end
