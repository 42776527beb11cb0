# frozen_string_literal: true

# Loaded through RUBYOPT. It requires no gem, not even json: that would pick a version ahead of
# Bundler, and give specs methods that they lack when the project runs them itself.
if ENV["COVERGEN_RSPEC_JOB"]
  %w[job json lcov mutation selection report server hooks].each do |part|
    require_relative "covergen_rspec/#{part}"
  end
  CovergenRSpec.boot(ENV["COVERGEN_RSPEC_JOB"])
end
