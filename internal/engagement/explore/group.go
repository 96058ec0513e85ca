package explore

// grouper remembers, for one level of a worker's table, what the labels of a column come to.
type grouper struct {
	// derived has the outcome of a label of a derived dimension.
	derived map[string]int32
	// several has the values of the labels of a slice that stand for more than one.
	several [][]uint32
}

// An outcome is a value's number plus one, or one of these, or firstOfSeveral less an index of several.
const (
	unresolved     = 0
	noValue        = -1
	firstOfSeveral = -2
)

// group returns the kept rows that lie in a group of t, and those groups. A row is there once for each.
func (w *worker) group(t *Table, groupers []grouper) (rows *keptRows, groups []uint32, err error) {
	rows = &w.kept
	if len(t.levels) == 0 {
		w.groups[0] = resize(w.groups[0], len(rows.rows))
		clear(w.groups[0])
		return rows, w.groups[0], nil
	}
	// One slice can have several times the values that a scan may hold.
	if !w.freezing {
		t.charge = w.charge
		defer func() { t.charge = nil }()
	}
	for at := range t.levels {
		l, values := &t.levels[at], resize(w.groups[at%2], len(rows.rows))
		labels, err := w.read(l.Dimension)
		if err != nil {
			return nil, nil, err
		}
		if !w.findValues(t, at, &groupers[at], labels, rows, values) {
			rows, values, groups = w.spreadValues(&groupers[at], rows, values, groups, at%2)
		}
		for i := 0; at > 0 && i < len(values); i++ {
			values[i] = t.narrow(at, groups[i], values[i])
		}
		if t.refusal != nil {
			return nil, nil, t.refusal
		}
		groups, w.groups[at%2] = values, values
	}
	return rows, groups, nil
}

// findValues gives each of rows its outcome at one level, less one, and reports whether each of those is one value.
func (w *worker) findValues(t *Table, at int, g *grouper, from *column, rows *keptRows, values []uint32) (oneEach bool) {
	places := rows.rows
	if t.levels[at].field().PerRun {
		places = rows.runs
	}
	w.byLabel, g.several = resize(w.byLabel, from.Labels()), g.several[:0]
	clear(w.byLabel)
	outcomes, labels, lowest := w.byLabel, from.Values, int32(1)
	// Where most labels will be met, going through them in order is quicker than meeting them at random.
	for label := 0; len(values) > len(outcomes) && t.levels[at].derive == nil && label < len(outcomes); label++ {
		if value, known := t.levels[at].valueOf[string(from.Label(uint32(label)))]; known {
			outcomes[label] = int32(value) + 1
		}
	}
	// A row that is kept only for its followers has lost its own values.
	onlyOwn := !t.levels[at].OfEveryEvent() && !w.freezing
	for i, place := range places[:len(values)] {
		label := labels[place]
		outcome := outcomes[label]
		if onlyOwn && rows.flags[i]&(IsView|IsAction) == 0 {
			outcome = noValue
		} else if outcome == unresolved {
			outcome = w.resolve(t, at, g, from.Label(label))
			outcomes[label] = outcome
		}
		values[i], lowest = uint32(outcome-1), min(lowest, outcome)
	}
	return lowest > 0
}

// spreadValues returns a row for each value that findValues found, with that value and the row's group so far.
func (w *worker) spreadValues(g *grouper, rows *keptRows, found, groups []uint32, turn int) (_ *keptRows, values, newGroups []uint32) {
	spread := &w.spreadRows[turn]
	if spread == rows {
		spread = &w.spreadRows[1-turn]
	}
	spread.resize(0)
	add := func(i int, value uint32) {
		spread.appendRow(rows, i)
		if values = append(values, value); groups != nil {
			newGroups = append(newGroups, groups[i])
		}
	}
	for i, value := range found {
		if outcome := int32(value) + 1; outcome > 0 {
			add(i, value)
		} else if outcome != noValue {
			for _, value := range g.several[firstOfSeveral-outcome] {
				add(i, value)
			}
		}
	}
	return spread, values, newGroups
}

// resolve returns the outcome of a label. Only the labels of kept rows come here, so only they take memory.
func (w *worker) resolve(t *Table, at int, g *grouper, label []byte) int32 {
	l := &t.levels[at]
	if l.derive == nil {
		if value, known := l.valueOf[string(label)]; known {
			return int32(value) + 1
		}
	} else if outcome, known := g.derived[string(label)]; known {
		return outcome
	}
	values := l.values(w.site, string(label))
	if len(values) == 0 && w.freezing {
		values = []string{none}
	}
	if len(values) > 1 {
		numbers := make([]uint32, len(values))
		for i, value := range values {
			numbers[i] = t.value(at, value)
		}
		g.several = append(g.several, numbers)
		return firstOfSeveral - int32(len(g.several)-1)
	}
	outcome := int32(noValue)
	if len(values) == 1 {
		outcome = int32(t.value(at, values[0])) + 1
	}
	if l.derive != nil {
		if g.derived == nil || len(g.derived) == maxRemembered {
			g.derived = map[string]int32{}
		}
		g.derived[string(label)] = outcome
	}
	return outcome
}
