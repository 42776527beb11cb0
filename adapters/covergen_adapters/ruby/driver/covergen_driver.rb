# frozen_string_literal: true

# Loaded through RUBYOPT. It requires no gem, not even json: that would pick a version ahead of
# Bundler, and give specs methods that they lack when the project runs them itself.
if ENV["COVERGEN_RUBY_JOB"]
  %w[job json lcov mutation report server lifecycle].each do |part|
    require_relative "covergen_driver/#{part}"
  end
  CovergenDriver.job = CovergenDriver::Job.new(ENV["COVERGEN_RUBY_JOB"])
  require CovergenDriver.job.value("hooks")
end
