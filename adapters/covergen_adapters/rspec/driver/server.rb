# frozen_string_literal: true

module CovergenDriver
  # The fork server, with RSpec's lazily loaded parts in place before it forks.
  class RSpecServer < Server
    LIBRARIES = %w[
      rspec/core/mocking_adapters/rspec rspec/expectations rspec/support/differ
      rspec/matchers/built_in/base_matcher rspec/support/fuzzy_matcher
      rspec/mocks/marshal_extension rspec/core/profiler rspec/core/formatters/fallback_message_formatter
    ].freeze
    MATCHERS = %i[Eq Eql Equal Be BeNil BeTruthy BeAKindOf BePredicate BeWithin Change ContainExactly
                  HaveAttributes Include Match RaiseError].freeze

    private

    def reseed(seed)
      super unless seed == RSpec.configuration.seed
    end

    # Left to the forks if the project is one of these libraries, or of those that they load.
    def preload
      return if %w[rspec diff].any? { |name| File.directory?(File.join(Job::ROOT, "lib", name)) }

      LIBRARIES.each { |library| require library }
      MATCHERS.each { |name| RSpec::Matchers::BuiltIn.const_get(name) }
    rescue LoadError, NameError
      nil
    end
  end
end
