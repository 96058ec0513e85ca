package brief

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/dogear/dogear/internal/engagement/editorial"
	"github.com/dogear/dogear/internal/listing"
	"github.com/dogear/dogear/internal/team/message"
)

// newPostsAmong is how many of the newest posts are looked at.
const newPostsAmong = 50

// isRecent reports whether the period ended within the last week. The editor's views are about today, so only then do they belong.
func (d *draft) isRecent() bool { return d.Today(d.Site)-d.selection.Range.To <= 7 }

// newPosts lists those that are ahead of their peers, then those that are behind, then the others.
func (d *draft) newPosts(ctx context.Context) (*message.Section, error) {
	section := &message.Section{
		Name: "newPosts", Title: "New posts", Note: fmt.Sprintf("As of %s, against earlier posts at the same age.", dayName(d.Today(d.Site))),
	}
	if !d.isRecent() {
		return section, nil
	}
	answer, err := d.NewPosts(ctx, d.Site, d.selection.Where, listing.Paging{First: newPostsAmong})
	if err != nil {
		return nil, err
	}
	byStanding := map[editorial.Standing][]*editorial.NewPost{}
	for _, post := range answer.Rows {
		if views := post.Latest().Views; views.Standing() != nil {
			byStanding[*views.Standing()] = append(byStanding[*views.Standing()], post)
		} else if views.Count >= fewInRow {
			byStanding[""] = append(byStanding[""], post)
		}
	}
	for _, standing := range []editorial.Standing{editorial.Ahead, editorial.Behind, editorial.Usual, ""} {
		posts := byStanding[standing]
		for _, post := range posts[:min(len(posts), listed-len(section.Rows))] {
			row, err := d.postRow(ctx, post.Post)
			if err != nil {
				return nil, err
			}
			row.Text, row.Values = atAge(post.Latest(), standing)
			section.Rows = append(section.Rows, row)
		}
	}
	if ahead := len(byStanding[editorial.Ahead]); ahead > 0 {
		d.say("The new post “%s” is ahead of its peers%s.", section.Rows[0].Label, andOthers(ahead-1))
	}
	return section, nil
}

func andOthers(count int) string {
	switch count {
	case 0:
		return ""
	case 1:
		return ", and so is one more"
	}
	return fmt.Sprintf(", and so are %d more", count)
}

func atAge(at *editorial.AtAge, standing editorial.Standing) (string, []*message.Value) {
	age := message.Plural(math.Floor(at.Hours/24), "day")
	if at.Hours < 48 {
		age = message.Plural(math.Ceil(at.Hours), "hour")
	}
	values := []*message.Value{{Name: "views", Value: float64(at.Views.Count)}, {Name: "finishes", Value: float64(at.Finishes.Count)}}
	counts := fmt.Sprintf("%s and %s after %s", message.Plural(at.Views.Count, "view"), message.Plural(at.Finishes.Count, "finish"), age)
	if standing == "" {
		return counts + ". There is too little to compare it with.", values
	}
	verdict := map[editorial.Standing]string{editorial.Ahead: "Ahead", editorial.Usual: "As usual", editorial.Behind: "Behind"}[standing]
	return fmt.Sprintf("%s: %s, when a usual post had %s.", verdict, counts, message.Plural(*at.Views.Median, "view")),
		append(values, &message.Value{Name: "median", Value: *at.Views.Median})
}

// fading lists the posts to refresh.
func (d *draft) fading(ctx context.Context) (*message.Section, error) {
	section := &message.Section{Name: "fading", Title: "Worth refreshing"}
	if !d.isRecent() {
		return section, nil
	}
	answer, err := d.FadingPosts(ctx, d.Site, d.selection.Where, listing.Paging{First: listed + listedRisers})
	if err != nil {
		return nil, err
	}
	// A post that has just turned around needs no refresh.
	answer.Rows = slices.DeleteFunc(answer.Rows, func(post *editorial.FadingPost) bool { return slices.Contains(d.risen, post.Post.Path) })
	section.Note = fmt.Sprintf("Older posts that lost views in the four weeks to %s. All pages together went from %s to %s.",
		dayName(d.Today(d.Site)-1), message.Count(answer.SiteViewsBefore), message.Count(answer.SiteViews))
	for _, post := range answer.Rows[:min(len(answer.Rows), listed)] {
		row, err := d.postRow(ctx, post.Post)
		if err != nil {
			return nil, err
		}
		row.Text = fmt.Sprintf("%s, down from %s in the four weeks before.", message.Plural(post.Views(), "view"), message.Count(post.ViewsBefore()))
		row.Values = []*message.Value{{Name: "views", Value: float64(post.Views())}, {Name: "viewsBefore", Value: float64(post.ViewsBefore())}}
		section.Rows = append(section.Rows, row)
	}
	if len(section.Rows) > 0 {
		post := answer.Rows[0]
		d.say("“%s” is fading, and may need a refresh: it lost %s of its views in four weeks.",
			section.Rows[0].Label, message.Percent(float64(post.Lost())/float64(post.ViewsBefore())))
	}
	return section, nil
}
