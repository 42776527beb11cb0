module Outside
  def self.store(text)
    File.write("stored.txt", text)
  end
end
