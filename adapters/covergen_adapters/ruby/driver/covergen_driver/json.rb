# frozen_string_literal: true

module CovergenDriver
  # Just enough JSON to write a report.
  module Json
    def self.dump(value)
      case value
      when Hash then "{#{value.map { |key, item| "#{dump(key.to_s)}:#{dump(item)}" }.join(',')}}"
      when Array then "[#{value.map { |item| dump(item) }.join(',')}]"
      when String, Symbol then %("#{escape(value.to_s)}")
      when nil then "null"
      else value.to_s
      end
    end

    def self.text(string)
      return string.encode("UTF-8", invalid: :replace, undef: :replace).scrub unless bytes?(string)

      string.dup.force_encoding("UTF-8").scrub
    end

    def self.bytes?(string)
      [Encoding::BINARY, Encoding::US_ASCII].include?(string.encoding)
    end

    def self.escape(string)
      text(string).gsub(/["\\\x00-\x1f]/) { |char| format('\u%04x', char.ord) }
    end
  end
end
