# `Language.intercepted` says what this must do.
$covergen_calls = Module.new do
  class << self
    def wrap(owner, name, number)
      return unless Module === owner && owner.public_method_defined?(name, false)

      original, calls = owner.instance_method(name), self
      owner.send(:alias_method, name, name) # Or Ruby warns that it is redefined.
      owner.send(:define_method, name) do |*values, &block|
        calls.through(number, [self, *values]) { original.bind(self).call(*values, &block) }
      end
      owner.send(:ruby2_keywords, name)
    end

    def through(number, values)
      call = "#{number}\t#{text(values)}"
      begin
        value = yield
      rescue StandardError => error
        value = nil
      end
      step, field, aimed = aim
      if call == aimed && error
        error = { 2 => error.exception("xxx"), 3 => RuntimeError.new(error.message) }[step.to_i]
      elsif call == aimed
        value = varied(value, step.to_f, field)
      end
      log("#{call}\t#{"error " if error}#{text([error || value])}\n") if call == aimed || !step
      error ? raise(error) : value
    end

    private

    # A fork of a waiting runner reads it anew.
    def aim
      @pid, @logged, @aim = $$, {}, IO.read("FOLDER" + "/aim", encoding: "utf-8").split("\t", 3) if @pid != $$
      @aim
    end

    def log(line)
      @logged[line] ||= IO.write("FOLDER" + "/calls", line, mode: "ab")
    end

    def text(values)
      values.map { |value| shown(value, 0) }.join(", ").tr("\t\n", " ")[0, 1000]
    rescue StandardError
      "?"
    end

    def shown(value, depth)
      return "..." if depth > 3

      case value
      when String, Symbol, Numeric, Module, Exception, Regexp, Time, true, false, nil then value.inspect
      when Array then "[#{value.first(20).map { |item| shown(item, depth + 1) }.join(", ")}]"
      when Hash then "{#{value.first(20).map { |pair| pair.map { |item| shown(item, depth + 1) }.join(": ") }.join(", ")}}"
      else "#{value.class}#{shown(value.instance_variables.to_h { |name| [name, value.instance_variable_get(name)] }, depth + 1)}"
      end
    end

    def varied(value, step, field)
      return value.to_h { |key, item| [key, varied(item, step, key.to_s == field ? "" : field)] } if Hash === value
      return value.map { |item| varied(item, step, field) } if Array === value && (step < 2 || !field.empty?)
      return value if !field.empty? || (step < 1 && !(Float === value))

      case value
      when Array then step == 2 ? value + value.last(1) : value.reverse
      when Numeric then value + (step < 1 ? step : step == 3 ? -1 : 1)
      when String then ["xxx", "#{value} ", "x#{value}", value.swapcase][step - 1]
      when true, false then !value
      else value.nil? ? "xxx" : value
      end
    end
  end
end
