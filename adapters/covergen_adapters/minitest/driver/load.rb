# frozen_string_literal: true

# The main script where covergen starts Ruby itself. It loads the specs as rake's loader does.
CovergenDriver::Loading.specs do
  CovergenDriver::Loading.suite.each { |spec| require spec }
end
require "minitest/autorun"
