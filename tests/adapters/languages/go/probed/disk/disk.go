package disk

import "os"

func Save(text string) bool {
	return os.WriteFile("saved.txt", []byte(text), 0o600) == nil
}
