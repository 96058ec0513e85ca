package sharegraph

// MaxChainLinks bounds Chain.Links, to as many levels as a tree shows.
const MaxChainLinks = 10

// Chain is the line of shares behind one conversion.
type Chain struct {
	// Links runs from the root to the credited share.
	Links []Link
	// Omitted counts the shares left out between Links[0] and Links[1]: a longer
	// chain than MaxChainLinks keeps its root and the shares nearest the conversion.
	Omitted int
}

// Chain returns the shares behind the form submit with that event id. It is empty
// if the submit is unknown, outside the range or credited to no share. Its cost does
// not grow with the chain's length.
func (f *Forest) Chain(submitID [16]byte) Chain {
	found, ok := f.bySubmit()[submitID]
	if !ok {
		return Chain{}
	}
	c := f.conversions[found]
	length := int(f.level[c.share])
	links := make([]Link, min(length, MaxChainLinks))
	links[0] = f.links.link(f.root[c.share])
	for i, share := len(links)-1, c.share; i > 0; i, share = i-1, f.parent[share] {
		links[i] = f.links.link(share)
	}
	return Chain{Links: links, Omitted: length - len(links)}
}
