package explore

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/dogear/dogear/internal/fault"
	"github.com/dogear/dogear/internal/workspace/site"
)

// MaxGoals is how many a site may define. A ruleSet holds them.
const MaxGoals = 60

// GoalRule is a goal that a site has defined: a pageview or an action that fits all of Where meets it.
// Its JSON is stored with the site.
type GoalRule struct {
	ID    string      `json:"id"`
	Name  string      `json:"name"`
	Where []Condition `json:"where"`
}

func hasGoals(s *site.Site) bool { return len(s.GoalRules) > len("[]") }

// GoalsOf returns a site's goals, the oldest first.
func GoalsOf(s *site.Site) (goals []GoalRule, err error) {
	if !hasGoals(s) {
		return nil, nil
	}
	if err := json.Unmarshal([]byte(s.GoalRules), &goals); err != nil {
		return nil, fmt.Errorf("site %s: goals: %w", s.Slug, err)
	}
	return goals, nil
}

// CheckGoal refuses conditions that cannot define a goal. Whether an event meets one must not depend on the range asked for.
func CheckGoal(where []Condition) error {
	for i, c := range where {
		switch {
		case !c.ofOneValue():
			return fault.Invalid("where[%d]: a goal's conditions are all about one event, so they take no `scope` or `and`", i)
		case c.Dimension == Goal:
			return fault.Invalid("where[%d].dimension: a goal cannot depend on GOAL: use EVENT and TARGET for a form", i)
		}
	}
	return CheckConditions(where)
}

func conditionsOf(goals []GoalRule) (rules [][]Condition) {
	for _, goal := range goals {
		rules = append(rules, goal.Where)
	}
	return rules
}

// meetGoals gives each row all its goals, in the column goals, and leaves IsConversion on those that meet one that counts.
func (w *worker) meetGoals() error {
	if !w.readsGoals() {
		return nil
	}
	if err := w.batch.Read(Find(Goal).field(), &w.goals); err != nil {
		return err
	}
	if len(w.goalList) > 0 {
		if err := w.match(w.goalRules, IsView|IsAction); err != nil {
			return err
		}
		w.addMetGoals()
	}
	for row, stored := range w.flags.Values {
		if w.Goal != nil && Flags(stored)&IsConversion != 0 && !slices.Contains(w.goalsAt(uint32(row)), *w.Goal) {
			w.flags.Values[row] &^= uint32(IsConversion)
		}
	}
	return nil
}

func (w *worker) goalsAt(row uint32) []string {
	if label := string(w.goals.Label(w.goals.Values[row])); label != none {
		return strings.Split(label, Joint)
	}
	return nil
}

func (w *worker) addMetGoals() {
	type combination struct {
		stored uint32
		met    ruleSet
	}
	labels := map[combination]uint32{}
	for row, met := range w.met {
		if met == 0 {
			continue
		}
		key := combination{w.goals.Values[row], met}
		label, known := labels[key]
		if !known {
			names := w.goalsAt(uint32(row))
			for i, goal := range w.goalList {
				if met&(1<<i) != 0 && !slices.Contains(names, goal.Name) {
					names = append(names, goal.Name)
				}
			}
			label = w.goals.AddLabel(strings.Join(names, Joint))
			labels[key] = label
		}
		w.goals.Values[row], w.flags.Values[row] = label, w.flags.Values[row]|uint32(IsConversion)
	}
}
