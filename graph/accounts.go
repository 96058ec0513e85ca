package graph

import (
	"context"

	"github.com/dogear/dogear/graph/gql"
	"github.com/dogear/dogear/internal/workspace/account"
	"github.com/dogear/dogear/internal/workspace/invitation"
)

func (r queryResolver) Users(ctx context.Context) ([]*account.User, error) {
	return asAdmin(ctx, func() ([]*account.User, error) { return r.Accounts.Users(ctx) })
}

func (r mutationResolver) CreateUser(ctx context.Context, input gql.CreateUserInput) (*account.User, error) {
	return asAdmin(ctx, func() (*account.User, error) {
		return r.Accounts.CreateUser(ctx, input.Email, input.Password, account.Grant{Role: input.Role, Sites: input.Sites})
	})
}

func (r mutationResolver) InviteUser(ctx context.Context, input gql.InviteUserInput) (*invitation.Invitation, error) {
	return asAdmin(ctx, func() (*invitation.Invitation, error) {
		return r.Invitations.Invite(ctx, input.Email, account.Grant{Role: input.Role, Sites: input.Sites})
	})
}

func (r mutationResolver) ResetPassword(ctx context.Context, id string) (*invitation.Invitation, error) {
	return asAdmin(ctx, func() (*invitation.Invitation, error) { return r.Invitations.Reset(ctx, id) })
}

func (r mutationResolver) UpdateUser(ctx context.Context, id string, input account.UserChange) (*account.User, error) {
	return asAdmin(ctx, func() (*account.User, error) { return r.Accounts.UpdateUser(ctx, id, input) })
}

func (r mutationResolver) DeleteUser(ctx context.Context, id string) (bool, error) {
	return asAdmin(ctx, func() (bool, error) { return true, r.Accounts.DeleteUser(ctx, id) })
}

func (r queryResolver) APITokens(ctx context.Context) ([]*account.Token, error) {
	return asAdmin(ctx, func() ([]*account.Token, error) { return r.Accounts.Tokens(ctx) })
}

func (r mutationResolver) CreateAPIToken(ctx context.Context, input gql.CreateAPITokenInput) (*account.NewToken, error) {
	return asAdmin(ctx, func() (*account.NewToken, error) {
		return r.Accounts.CreateToken(ctx, input.Name, account.Grant{Role: input.Role, Sites: input.Sites})
	})
}

func (r mutationResolver) RevokeAPIToken(ctx context.Context, id string) (bool, error) {
	return asAdmin(ctx, func() (bool, error) { return true, r.Accounts.RevokeToken(ctx, id) })
}
