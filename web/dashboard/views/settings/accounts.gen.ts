// Generated from accounts.graphql by `npm run build`. Do not edit.

import type { Operation } from "../../api/client.ts";

export type CreateApiTokenInput = {
  name: string;
  role?: Role;
  sites?: Array<string>;
};

export type CreateUserInput = {
  email: string;
  password: string;
  role?: Role;
  sites?: Array<string>;
};

export type InviteUserInput = {
  email: string;
  role?: Role;
  sites?: Array<string>;
};

export type Role = "ADMIN" | "EDITOR" | "VIEWER" | "WRITER";

export type UpdateUserInput = {
  role?: Role | null;
  sites?: Array<string> | null;
  password?: string | null;
};

export type UserListData = {
  users: Array<User>;
};
export type UserListVariables = Record<string, never>;
export const UserList: Operation<UserListData, UserListVariables> = { text: "query UserList{users{...User}}fragment User on User{id email role:fullRole sites lastSignInAt hasPassword}" };

export type CreateUserData = {
  createUser: {
    id: string;
  };
};
export type CreateUserVariables = {
  input: CreateUserInput;
};
export const CreateUser: Operation<CreateUserData, CreateUserVariables> = { text: "mutation CreateUser($input:CreateUserInput!){createUser(input:$input){id}}" };

export type InviteUserData = {
  inviteUser: Invitation;
};
export type InviteUserVariables = {
  input: InviteUserInput;
};
export const InviteUser: Operation<InviteUserData, InviteUserVariables> = { text: "mutation InviteUser($input:InviteUserInput!){inviteUser(input:$input){...Invitation}}fragment Invitation on Invitation{user{email}url expiresAt mailProblem}" };

export type ResetPasswordData = {
  resetPassword: Invitation;
};
export type ResetPasswordVariables = {
  id: string;
};
export const ResetPassword: Operation<ResetPasswordData, ResetPasswordVariables> = { text: "mutation ResetPassword($id:ID!){resetPassword(id:$id){...Invitation}}fragment Invitation on Invitation{user{email}url expiresAt mailProblem}" };

export type UpdateUserData = {
  updateUser: {
    id: string;
  };
};
export type UpdateUserVariables = {
  id: string;
  input: UpdateUserInput;
};
export const UpdateUser: Operation<UpdateUserData, UpdateUserVariables> = { text: "mutation UpdateUser($id:ID!$input:UpdateUserInput!){updateUser(id:$id input:$input){id}}" };

export type DeleteUserData = {
  deleteUser: boolean;
};
export type DeleteUserVariables = {
  id: string;
};
export const DeleteUser: Operation<DeleteUserData, DeleteUserVariables> = { text: "mutation DeleteUser($id:ID!){deleteUser(id:$id)}" };

export type TokenListData = {
  apiTokens: Array<{
    id: string;
    name: string;
    hint: string;
    role: Role;
    sites: Array<string>;
    createdAt: string;
    lastUsedAt: string | null;
  }>;
};
export type TokenListVariables = Record<string, never>;
export const TokenList: Operation<TokenListData, TokenListVariables> = { text: "query TokenList{apiTokens{id name hint role:fullRole sites createdAt lastUsedAt}}" };

export type CreateTokenData = {
  createApiToken: {
    secret: string;
  };
};
export type CreateTokenVariables = {
  input: CreateApiTokenInput;
};
export const CreateToken: Operation<CreateTokenData, CreateTokenVariables> = { text: "mutation CreateToken($input:CreateApiTokenInput!){createApiToken(input:$input){secret}}" };

export type RevokeTokenData = {
  revokeApiToken: boolean;
};
export type RevokeTokenVariables = {
  id: string;
};
export const RevokeToken: Operation<RevokeTokenData, RevokeTokenVariables> = { text: "mutation RevokeToken($id:ID!){revokeApiToken(id:$id)}" };

export type User = {
  id: string;
  email: string;
  role: Role;
  sites: Array<string>;
  lastSignInAt: string | null;
  hasPassword: boolean;
};

export type Invitation = {
  user: {
    email: string;
  };
  url: string | null;
  expiresAt: string | null;
  mailProblem: string | null;
};
