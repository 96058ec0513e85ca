package main

import (
	"context"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/dogear/dogear/internal/engagement/history"
)

type importsCommand struct {
	List importsListCommand `cmd:"" help:"List a site's imports of history."`
	Undo importsUndoCommand `cmd:"" help:"Take out all that an import stored."`
}

type importsListCommand struct {
	Site string `required:"" placeholder:"SLUG" help:"The site."`
}

func (c *importsListCommand) Run(ctx context.Context, s *settings) error {
	return s.with(ctx, func(in *installation) error {
		of, err := in.engagementSite(ctx, c.Site, "imports list")
		if err != nil {
			return err
		}
		if err := in.history().Tidy(ctx); err != nil {
			return err
		}
		imports, err := in.history().List(ctx, of)
		if err != nil {
			return err
		}
		table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "ID\tSTARTED\tFORMAT\tFILE\tDAYS\tSTATE")
		for _, im := range imports {
			state := strings.ToLower(string(im.State))
			if im.State == history.Running {
				state += fmt.Sprintf(", %.0f%%", 100*im.Progress)
			} else if im.Failure != "" {
				state += ": " + im.Failure
			}
			fmt.Fprintf(table, "%d\t%s\t%s\t%s\t%s\t%s\n",
				im.ID, im.CreatedAt.In(of.Zone).Format("2006-01-02 15:04"), im.Format, im.FileName, daysOf(im), state)
		}
		return table.Flush()
	})
}

type importsUndoCommand struct {
	Site string `required:"" placeholder:"SLUG" help:"The site."`
	ID   int64  `arg:"" help:"The import's id, from imports list."`
}

func (c *importsUndoCommand) Run(ctx context.Context, s *settings) error {
	return s.with(ctx, func(in *installation) error {
		of, err := in.engagementSite(ctx, c.Site, "imports undo")
		if err != nil {
			return err
		}
		kept, err := in.history().Undo(ctx, of, c.ID)
		if err != nil {
			return err
		}
		fmt.Printf("Import %d is undone.\n", c.ID)
		for _, day := range kept {
			fmt.Printf("Its figures stay on %s: only totals are left of that day, and Dogear's own visitors may be among them.\n", day)
		}
		return nil
	})
}
