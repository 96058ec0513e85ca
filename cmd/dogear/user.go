package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/dogear/dogear/internal/workspace/account"
)

type accountCommands struct {
	User  userCommand  `cmd:"" help:"Add, list, change and delete users, and reset their passwords."`
	Token tokenCommand `cmd:"" help:"Create, list and revoke API tokens."`
}

func (in *installation) accounts() *account.Service { return account.NewService(in.pool, time.Now) }

func (s *settings) withAccounts(ctx context.Context, fn func(*account.Service) error) error {
	return s.with(ctx, func(in *installation) error { return fn(in.accounts()) })
}

// withUser is withAccounts for a command that names a user, whose id fn is given.
func (s *settings) withUser(ctx context.Context, email string, fn func(accounts *account.Service, id string) error) error {
	return s.withAccounts(ctx, func(accounts *account.Service) error {
		id, err := accounts.UserID(ctx, email)
		if err != nil {
			return err
		}
		return fn(accounts, id)
	})
}

// grantFlags say what a new user or token may do.
type grantFlags struct {
	Admin  bool     `xor:"role" help:"May do everything, on every site."`
	Site   []string `xor:"role" placeholder:"SLUG" help:"A site that may be read. Repeat it for more."`
	Editor bool     `help:"With --site: may also manage those sites' goals, funnels, segments, tracked links and subscriptions."`
}

// Validate is called by kong.
func (f grantFlags) Validate() error {
	if f.Editor && len(f.Site) == 0 {
		return errors.New("--editor needs --site")
	}
	return nil
}

func (f grantFlags) grant() account.Grant {
	if f.Admin {
		return account.Grant{Role: account.Admin}
	}
	if f.Editor {
		return account.Grant{Role: account.Editor, Sites: f.Site}
	}
	return account.Grant{Role: account.Viewer, Sites: f.Site}
}

func describeGrant(grant account.Grant) string {
	role := strings.ToLower(string(grant.Role))
	switch {
	case grant.Role == account.Admin:
		return role
	case len(grant.Sites) == 0:
		return role + " of no site"
	}
	return role + " of " + strings.Join(grant.Sites, ", ")
}

func timeOrNever(at *time.Time) string {
	if at == nil {
		return "never"
	}
	return at.UTC().Format("2006-01-02 15:04 UTC")
}

type userCommand struct {
	Add      userAddCommand      `cmd:"" aliases:"create" help:"Add a user. The password is asked for, or read from standard input."`
	Invite   userInviteCommand   `cmd:"" help:"Add a user with no password, and print a link that lets them in once."`
	Link     userLinkCommand     `cmd:"" help:"Print a link that lets a user in once, even where passwords are off."`
	List     userListCommand     `cmd:"" help:"List the users."`
	Update   userUpdateCommand   `cmd:"" help:"Change a user's role or sites."`
	Password userPasswordCommand `cmd:"" aliases:"reset-password" help:"Reset a user's password, and end their sign-ins."`
	Delete   userDeleteCommand   `cmd:"" help:"Delete a user, and end their sign-ins."`
}

type userAddCommand struct {
	Email string     `arg:"" help:"The address to sign in with."`
	Flags grantFlags `embed:""`
}

func (c *userAddCommand) Run(ctx context.Context, s *settings) error {
	password, err := readPassword(ctx)
	if err != nil {
		return err
	}
	return s.withAccounts(ctx, func(accounts *account.Service) error {
		user, err := accounts.CreateUser(ctx, c.Email, password, c.Flags.grant())
		if err == nil {
			fmt.Printf("Added %s: %s.\n", user.Email, describeGrant(user.Grant))
		}
		return err
	})
}

type userListCommand struct{}

func (userListCommand) Run(ctx context.Context, s *settings) error {
	return s.withAccounts(ctx, func(accounts *account.Service) error {
		users, err := accounts.Users(ctx)
		if err != nil {
			return err
		}
		table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "EMAIL\tLAST SIGN-IN\tROLE")
		for _, user := range users {
			fmt.Fprintf(table, "%s\t%s\t%s\n", user.Email, timeOrNever(user.LastSignInAt), describeGrant(user.Grant))
		}
		return table.Flush()
	})
}

type userUpdateCommand struct {
	Email  string   `arg:"" help:"The user."`
	Admin  bool     `xor:"role" required:"" help:"Make them an admin."`
	Site   []string `xor:"role" required:"" placeholder:"SLUG" help:"Make them a viewer of just these sites. Repeat it for more."`
	NoSite bool     `xor:"role" required:"" help:"Make them a viewer of no site."`
	Editor bool     `help:"With --site: make them an editor of those sites."`
}

func (c *userUpdateCommand) flags() grantFlags { return grantFlags{c.Admin, c.Site, c.Editor} }

// Validate is called by kong.
func (c *userUpdateCommand) Validate() error { return c.flags().Validate() }

func (c *userUpdateCommand) Run(ctx context.Context, s *settings) error {
	grant := c.flags().grant()
	return s.withUser(ctx, c.Email, func(accounts *account.Service, id string) error {
		user, err := accounts.UpdateUser(ctx, id, account.UserChange{Role: &grant.Role, Sites: append([]string{}, grant.Sites...)})
		if err == nil {
			fmt.Printf("Updated %s: %s.\n", user.Email, describeGrant(user.Grant))
		}
		return err
	})
}

type userPasswordCommand struct {
	Email string `arg:"" help:"The user."`
}

func (c *userPasswordCommand) Run(ctx context.Context, s *settings) error {
	return s.withUser(ctx, c.Email, func(accounts *account.Service, id string) error {
		password, err := readPassword(ctx)
		if err != nil {
			return err
		}
		user, err := accounts.UpdateUser(ctx, id, account.UserChange{Password: &password})
		if err == nil {
			fmt.Printf("Set the password of %s, and ended their sign-ins.\n", user.Email)
		}
		return err
	})
}

type userDeleteCommand struct {
	Email string `arg:"" help:"The user."`
}

func (c *userDeleteCommand) Run(ctx context.Context, s *settings) error {
	return s.withUser(ctx, c.Email, func(accounts *account.Service, id string) error {
		err := accounts.DeleteUser(ctx, id)
		if err == nil {
			fmt.Printf("Deleted %s.\n", c.Email)
		}
		return err
	})
}
