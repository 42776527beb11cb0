package tiny

func Discounted(total int, code string) int {
	if code == "DEAL" {
		return total - 5
	}
	return total
}
