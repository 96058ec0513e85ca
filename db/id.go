package db

import "strconv"

// FormatID returns a row's id as the API shows it.
func FormatID(id int32) string { return strconv.Itoa(int(id)) }

// ParseID returns 0, which no row has, for text that is not an id.
func ParseID(text string) int32 {
	id, err := strconv.ParseInt(text, 10, 32)
	if err != nil {
		return 0
	}
	return int32(id)
}
