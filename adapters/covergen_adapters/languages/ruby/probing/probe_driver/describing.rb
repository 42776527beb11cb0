# frozen_string_literal: true

module CovergenProbe
  # Asks Ruby how each method of a file can be called. Its text cannot tell, what with
  # `module_function`, `extend self`, `private` and mixins.
  class Describing
    NAME = Module.instance_method(:name)

    def initialize(file, root)
      @file = file
      @root = root
      @modules = ObjectSpace.each_object(Module).select { |mod| reachable?(mod) }.sort_by { |mod| NAME.bind_call(mod) }
      @classes = @modules.grep(Class).select { |type| constructible?(type) && own?(type) }
    end

    def to_h
      { methods: @modules.flat_map { |mod| singleton_methods_of(mod) + instance_methods_of(mod) },
        classes: @classes.map { |type| class_of(type) },
        core: [String, Array, Hash, Integer, Float, Symbol, Time].to_h { |type| [type.name, type.public_instance_methods] } }
    end

    private

    def reachable?(mod)
      name = NAME.bind_call(mod)
      name&.match?(/\A[A-Z][\w:]*\z/) && !name.start_with?("RSpec", "CovergenProbe", "Gem::", "Bundler", "Errno") &&
        eval("::#{name}").equal?(mod)
    rescue NameError
      false
    end

    # An abstract class, such as BasicSocket, may undefine `initialize`.
    def constructible?(type)
      type.respond_to?(:new) && type.private_method_defined?(:initialize)
    end

    # Ruby does not always know where an autoloaded constant was defined.
    def own?(type)
      places = [Object.const_source_location(NAME.bind_call(type)), type.instance_method(:initialize).source_location]
      places.any? do |path, _|
        path && File.expand_path(path).start_with?("#{@root}/") && !path.include?("/vendor/")
      end
    end

    def line_of(method)
      path, line = method.source_location
      line if path && File.expand_path(path) == @file
    end

    def singleton_methods_of(mod)
      holders = mod.singleton_class.ancestors.take_while { |holder| holder == mod.singleton_class || !holder.is_a?(Class) }
      holders.flat_map { |holder| holder.public_instance_methods(false) }.uniq.filter_map do |name|
        line = mod.singleton_class.public_method_defined?(name) && line_of(mod.singleton_class.instance_method(name))
        { owner: NAME.bind_call(mod), name: name, line: line, kind: "singleton" } if line
      end
    end

    def instance_methods_of(mod)
      names = mod.public_instance_methods(false) + (mod.private_instance_methods(false) & [:initialize])
      names += mod.private_instance_methods(false) if mod == Object
      names.filter_map do |name|
        method = mod.instance_method(name)
        next unless (line = line_of(method)) && method.original_name == name

        hosts = @classes.select { |type| type <= mod && type.instance_method(name).owner == mod }
        { owner: NAME.bind_call(mod), name: name, line: line, kind: mod.is_a?(Class) ? "class" : "mixin",
          hosts: hosts.sort_by { |type| type.ancestors.size }.map { |type| NAME.bind_call(type) } }
      end
    end

    def class_of(type)
      path, line = type.instance_method(:initialize).source_location
      { name: NAME.bind_call(type), file: path && File.expand_path(path), line: line,
        members: type.respond_to?(:members) ? type.members : [],
        keywords: type.respond_to?(:members) && type.inspect.include?("keyword_init"),
        methods: type.public_instance_methods - Object.public_instance_methods }
    end
  end
end
