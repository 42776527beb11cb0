module Service
  class Cart
    def initialize(owner)
      @owner = owner
      @prices = []
      @opened = Time.now
    end

    def add(price)
      @prices << price.abs
      self
    end

    def total
      @prices.sum
    end

    def each_price
      @prices.each { |price| yield price }
      nil
    end
  end

  def self.review(stock, logger)
    logger.alert("bad stock: #{stock}") if stock < 0
    nil
  end

  def self.greet(name)
    puts "Hello, #{name}"
  end

  OUT = $stdout

  def self.log(count)
    OUT.puts("#{count + 1} sent")
  end

  def self.report(count, out)
    out.puts("#{count + 1} left")
  end

  def self.first_line(path)
    return "none" unless File.exist?(path)

    File.read(path).lines.first
  end

  def self.store(dir, count)
    File.write(File.join(dir, "count.txt"), "#{count + 1}\n")
    nil
  end
end
