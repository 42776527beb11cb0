# frozen_string_literal: true

module CovergenProbe
  # Stops a call that reaches for the outside world, the clock or chance, wherever that code is.
  module Guards
    # Not a StandardError, so that a plain `rescue` lets it through.
    class Stopped < Exception; end # rubocop:disable Lint/InheritException

    KERNEL = %i[system spawn exec fork ` open sleep rand srand exit exit! abort gets].freeze
    SINGLETONS = {
      "Kernel" => KERNEL,
      "IO" => %i[new open popen read readlines binread write binwrite foreach sysopen copy_stream],
      "File" => %i[delete unlink rename chmod chown link symlink truncate utime exist? file? directory? size],
      "Dir" => %i[new open glob [] entries children mkdir rmdir delete unlink chdir pwd home],
      "Process" => %i[spawn fork exec kill exit exit! abort daemon clock_gettime pid],
      "Time" => %i[now],
      "Date" => %i[today],
      "DateTime" => %i[now],
      "Random" => %i[rand bytes urandom new_seed random_number],
      "SecureRandom" => %i[bytes gen_random],
      "Thread" => %i[new start fork]
    }.freeze

    class << self
      # Before the source loads, since it may keep the date in a constant.
      def shift_clock(days)
        real = Time.singleton_class.instance_method(:new) # Not `now`, which in Ruby 3.1 calls `new`.
        Time.singleton_class.prepend(Module.new do
          define_method(:now) { |**options| real.bind(self).call(**options) + (days * 86_400) }
          define_method(:new) { |*parts, **options| parts.empty? ? now(**options) : super(*parts, **options) }
        end)
      end

      def install
        SINGLETONS.each do |name, methods|
          forbid(Object.const_get(name).singleton_class, methods) if Object.const_defined?(name)
        end
        forbid(Object, KERNEL)
        forbid(Array, %i[sample shuffle shuffle!])
        forbid_queries if defined?(::ActiveSupport::Notifications)
      end

      # A constructor may note the time: a result that shows it differs when the clock is shifted.
      attr_accessor :folder, :setting_up

      # Nil if the block tried anything forbidden, even if it rescued the error.
      def watching(watched = true)
        outer = [@watching, @tripped]
        @watching, @tripped = watched, false
        result = yield
        result unless @tripped
      rescue Stopped
        nil
      ensure
        @watching, @tripped = outer
      end

      def trip(*action)
        return if !@watching || caller_locations(2, 1).first.path.end_with?("/probe_driver/calling.rb")
        return if action.any? && watching(false) { folder&.admits?(*action) }

        @tripped = true
        raise Stopped
      end

      private

      # SQLite is reached through C, and Active Record announces each statement before it runs.
      def forbid_queries
        listener = Object.new
        listener.define_singleton_method(:start) { |_name, _id, payload| Guards.trip unless payload[:name] == "SCHEMA" }
        listener.define_singleton_method(:finish) { |*| nil }
        ::ActiveSupport::Notifications.subscribe("sql.active_record", listener)
      end

      def forbid(owner, names)
        owner.prepend(Module.new do
          names.each do |name|
            define_method(name) do |*arguments, &block|
              Guards.trip(*([name, *arguments] unless equal?(Thread))) unless Guards.setting_up && equal?(Time)
              super(*arguments, &block)
            end
            ruby2_keywords name
            private name if owner.private_method_defined?(name)
          end
        end)
      end
    end
  end
end
