# frozen_string_literal: true

module CovergenDriver
  # A fork server. The process starts as a cold run does, and stops just before it would load a
  # spec or a source that is to be mutated. Each fork carries on from there, so it loads the same
  # files in the same order as a new process would.
  class Server
    OPENING_HELPER = %r{\A(?:[ \t]*(?:\#.*)?\r?\n)*require(_relative)?[ (]+["']([\w./]*helper)["']\)?\r?$}.freeze
    SETTINGS = %w[.rspec .rspec-local Gemfile Gemfile.lock gems.rb gems.locked].freeze

    def initialize(job)
      @job = job
      @held_back = job.all("hold").flatten.map { |source| job.locate(source) }
      @loaded = SETTINGS.map { |name| job.locate(name) }
      @seed = Random.seed if Random.respond_to?(:seed)
    end

    # Takes the channel out of the project's reach before any of its code runs.
    def open
      @requests = $stdin.dup
      @replies = $stdout.dup
      @replies.sync = true
      $stdin.reopen(File::NULL)
      $stdout.reopen($stderr)
      @inherited = resources
      serve if @job.value("early")
    end

    # A spec that opens by requiring its helper would load it next, so that can be done once.
    def before_specs
      @helper = [helper(@job)]
      yield @helper.first if @helper.first
      serve if CovergenDriver.server
    end

    def loading(path)
      real = Job.real(path)
      return serve if @replies && @held_back.include?(real)

      @loaded << real if real.start_with?("#{Job::ROOT}/") || @held_back.include?(real)
    end

    # Returns only in a fork.
    def serve
      CovergenDriver.server = nil
      preload
      shared = (resources - @inherited).any?
      stamps = stamps()
      GC.start
      while @requests.gets
        job = Job.new(@job.path)
        refusal = shared ? "shared" : refusal(job, stamps)
        next reply(refused: refusal) if refusal

        seed = Random.seed if @seed
        pid = fork
        return adopt(job, seed) unless pid

        reply(await(pid, job.value("timeout").to_f))
      end
      exit!(0)
    end

    private

    def refusal(job, stamps)
      source, = job.all("mutant").first
      return "stale" if stamps != stamps() || (@helper && @helper != [helper(job)])
      return unless source && @loaded.include?(path = job.locate(source))

      @held_back.include?(path) ? "preloaded" : "stale"
    end

    def helper(job)
      spec = File.expand_path(job.value("select"), Job::ROOT)
      relative, name = OPENING_HELPER.match(File.binread(spec))&.captures
      relative ? File.expand_path(name, File.dirname(spec)) : name
    rescue SystemCallError
      nil
    end

    def adopt(job, seed)
      Process.setpgid(0, 0)
      [@requests, @replies].each(&:close)
      STDERR.reopen(job.out("output.txt"), "a")
      STDOUT.reopen(STDERR)
      reseed(seed)
      CovergenDriver.job = job
    end

    # A fork gets a new seed, which would undo a helper's `srand(42)`.
    def reseed(seed)
      srand(seed) unless seed == @seed
    end

    def await(pid, timeout)
      waiter = Process.detach(pid)
      finished = waiter.join(timeout)
      [-pid, *(pid unless finished)].each { |target| kill(target) }
      status = waiter.value
      { exit_code: status.exitstatus || (128 + status.termsig), timed_out: finished.nil? }
    end

    def kill(target)
      Process.kill(:KILL, target)
    rescue Errno::ESRCH, Errno::EPERM
      nil
    end

    def reply(message)
      @replies.puts(Json.dump(message))
    end

    # What a fork would lose or share: threads, open files and sockets, and temporary files.
    def resources
      files = ObjectSpace.each_object(IO).select { |io| open?(io) }.map(&:fileno) - [0, 1, 2]
      folders = ENV.values_at("TMPDIR", "HOME").compact.select { |path| File.directory?(path) }
      files + Thread.list + folders.flat_map { |path| Dir.children(path) }
    end

    def open?(io)
      !io.closed? && !io.stat.chardev?
    rescue IOError, SystemCallError
      false
    end

    def stamps
      @loaded.map do |path|
        stat = File.stat(path)
        [stat.mtime, stat.ctime, stat.size]
      rescue SystemCallError
        nil
      end
    end

    # A runner's chance to do once what every fork would do.
    def preload; end
  end
end
