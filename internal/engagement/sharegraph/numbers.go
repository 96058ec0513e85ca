package sharegraph

import "hash/maphash"

// key stands for a token or a visitor id, by 96 bits of its hash. The seeds are
// random, so no input can aim for a collision, and among a million strings the odds
// of one are below 1 in 10^17.
type key struct{ a, b, c uint32 }

var seedAB, seedC = maphash.MakeSeed(), maphash.MakeSeed()

func keyOf(s string) key {
	ab := maphash.String(seedAB, s)
	return key{uint32(ab), uint32(ab >> 32), uint32(maphash.String(seedC, s))}
}

// numbers counts from zero, in the order in which things were first added.
type numbers[Key comparable] map[Key]int32

func (n numbers[Key]) add(k Key) (number int32, isNew bool) {
	if number = n.find(k); number != none {
		return number, false
	}
	number = index(len(n))
	n[k] = number
	return number, true
}

// find returns none for what was never added.
func (n numbers[Key]) find(k Key) int32 {
	if number, found := n[k]; found {
		return number
	}
	return none
}

// labels keeps one copy of each text that many events have.
type labels struct {
	numbers numbers[string]
	texts   []string
	// bytes is about what it holds.
	bytes int
}

const labelBytes = 70

func newLabels() labels { return labels{numbers: numbers[string]{}} }

func (l *labels) add(text string) int32 {
	number, isNew := l.numbers.add(text)
	if isNew {
		l.texts, l.bytes = append(l.texts, text), l.bytes+labelBytes+len(text)
	}
	return number
}
