require_relative "outside"

module Kinds
  class Quota
    def initialize(most)
      @most = most
    end

    def left(used)
      raise ArgumentError, "over the quota" if used > @most

      @most - used
    end
  end

  class << self
    def ticket(age)
      "#{band(age)} ticket"
    end

    def parse(text)
      found = /\Av(\d+)\.(\d+)\z/.match(text)
      return nil unless found

      found.captures.map(&:to_i)
    end

    # @param words [Array<String>]
    def listed(words, commas: true)
      commas ? words.join(", ") : words.join(" ")
    end

    def padded(text, options = {})
      return text unless !options[:bare] || text.empty?
      return text.ljust(5) if options[:side] == :left

      text.rjust(5)
    end

    # @param side [Float]
    def diagonal(side)
      Math.sqrt(side) * Math::PI + Math::E
    end

    def shout(word)
      "#{word.upcase}!"
    end

    def year(known = true)
      return 1999 if known

      Time.now.year
    end

    def roll(sides)
      rand(sides)
    end

    def serial
      @tickets = (@tickets || 0) + 1
    end

    def save(text)
      Outside.store(text)
      true
    rescue StandardError
      false
    end

    private

    def band(age)
      age >= 65 ? "senior" : "adult"
    end
  end
end
