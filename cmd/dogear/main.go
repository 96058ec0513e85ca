// Dogear is self-hosted analytics that tells a team which content is really read,
// who passed it on and what came of it. This package is wiring, one file a command.
package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"
)

type commands struct {
	Settings settings `embed:"" group:"For every command:"`

	Serve   serveCommand   `cmd:"" help:"Migrate the database, serve, and work jobs."`
	Migrate migrateCommand `cmd:"" help:"Bring the database's schema up to date, and start using TimescaleDB if it is there."`
	Site    siteCommand    `cmd:"" help:"Create, list, change and delete sites."`
	Import  importCommand  `cmd:"" help:"Read another product's history, events, or the crawler hits in an access log, into a site."`
	Imports importsCommand `cmd:"" help:"List and undo imports of history."`
	Export  exportCommand  `cmd:"" help:"Write a site's stored events to standard output as JSON Lines or Parquet."`

	Accounts accountCommands `embed:""`

	Backup       backupCommand       `cmd:"" help:"Write everything in the database to one file. Servers may keep running."`
	Restore      restoreCommand      `cmd:"" help:"Load a backup into a database of any edition."`
	Suppressions suppressionsCommand `cmd:"" help:"Export the records of who was erased, and apply them again."`
	Retention    retentionCommand    `cmd:"" help:"Show or change how long raw events are kept."`
	Stores       storesCommand       `cmd:"" help:"Move sites between Postgres and ClickHouse, and compare the primary with its mirror."`

	Version versionCommand `cmd:"" help:"Print the version."`
}

func main() {
	if err := run(os.Args[1:]); err != nil {
		if errors.Is(err, context.Canceled) {
			err = errors.New("interrupted")
		}
		fmt.Fprintln(os.Stderr, "dogear:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// After the first signal, a second one ends the process at once.
	context.AfterFunc(ctx, stop)
	// Without this, "dogear export | head" would die before it stopped the embedded database.
	signal.Ignore(syscall.SIGPIPE)
	go limitGarbage(ctx)

	var cli commands
	parser := kong.Must(&cli, kong.Name("dogear"), kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true}),
		kong.Description("Self-hosted analytics for what is really read, who passed it on and what came of it."),
		kong.BindTo(ctx, (*context.Context)(nil)))
	command, err := parser.Parse(respell(args))
	if err != nil {
		return fmt.Errorf("%w (see %s --help)", err, commandOf(err))
	}
	if strings.HasPrefix(command.Command(), "import ") {
		if err := cli.Import.takeLayout(&cli.Settings); err != nil {
			return err
		}
	}
	logger, err := cli.Settings.logger()
	if err != nil {
		return err
	}
	slog.SetDefault(logger)
	return command.Run(&cli.Settings)
}

// respell accepts the other ways in which people ask for help or for the version.
func respell(args []string) []string {
	switch {
	case len(args) == 0:
		return []string{"--help"}
	case args[0] == "help":
		return append(args[1:], "--help")
	case args[0] == "--version":
		return []string{"version"}
	}
	return args
}

// commandOf returns as much of the command as was understood, such as "dogear site create".
func commandOf(err error) string {
	words := []string{"dogear"}
	if parsing, ok := errors.AsType[*kong.ParseError](err); ok && parsing.Context != nil {
		for _, step := range parsing.Context.Path {
			if step.Command != nil {
				words = append(words, step.Command.Name)
			}
		}
	}
	return strings.Join(words, " ")
}
