
# Added to a source while its specs run, to note each call. `OUT` is the file for them.
File.open(OUT, "a").then do |out|
  counts = Hash.new(0)
  # Any other object's `inspect` may be slow, or reach a database.
  plain = lambda do |value, depth|
    next depth < 5 && value.size < 30 && value.all? { |item| plain.call(item, depth + 1) } if Array === value || Hash === value

    [String, Symbol, Numeric, Range, Regexp, nil, true, false].any? { |type| type === value }
  end
  TracePoint.new(:call) do |point|
    next unless point.path == __FILE__ && (counts[point.lineno] += 1) <= 400

    given = point.parameters.flat_map do |kind, name|
      value = point.binding.local_variable_get(name) unless kind == :block
      next [] if kind == :block || (kind == :keyrest && value.empty?)
      raise TypeError unless plain.call(value, 0)

      { rest: -> { value.map(&:inspect) }, keyrest: -> { value.inspect[1..-2] } }[kind]&.call ||
        "#{"#{name}: " if kind.start_with?("key")}#{value.inspect}"
    end
    callee = point.method_id == :initialize ? "#{point.self.class.name.split("::").last}.new" : point.method_id
    out.syswrite("#{callee}(#{given.join(", ")})\n")
  rescue StandardError
    nil
  end.enable
end
