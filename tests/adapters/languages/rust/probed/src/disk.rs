pub fn save(text: &str) -> bool {
    std::fs::write("saved.txt", text).is_ok()
}
