# frozen_string_literal: true

# Usage: versions.rb GEM [bundle]
# Prints what preflight needs to know, one `key=value` a line. It resolves a bundle from the gems
# that are installed, and writes no lock file.
puts "ruby=#{RUBY_ENGINE} #{RUBY_VERSION}"
begin
  if ARGV.include?("bundle")
    require "bundler"
    Bundler.ui.level = "silent"
    specs = Bundler.definition.specs.to_a
    puts "bundler=#{Bundler::VERSION}"
  else
    specs = Gem::Specification.find_all_by_name(ARGV.first)
  end
  puts "gem=#{specs.select { |spec| spec.name == ARGV.first }.map(&:version).max}"
rescue StandardError, ScriptError => e
  puts "problem=#{e.message.strip.lines.first(2).map(&:strip).join(' ')}"
end
