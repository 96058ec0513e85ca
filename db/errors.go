package db

import (
	"errors"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// IsMissing reports whether a query for one row found none.
func IsMissing(err error) bool { return errors.Is(err, pgx.ErrNoRows) }

// IsDuplicate reports whether a write broke a unique index.
func IsDuplicate(err error) bool { return sqlState(err) == pgerrcode.UniqueViolation }

// IsDenied reports whether the role lacks a privilege.
func IsDenied(err error) bool { return sqlState(err) == pgerrcode.InsufficientPrivilege }

// IsUnmigrated reports whether a statement named a table that does not exist.
func IsUnmigrated(err error) bool { return sqlState(err) == pgerrcode.UndefinedTable }

// IsReadOnly reports whether a write met a standby, or a database that was made read-only.
func IsReadOnly(err error) bool { return sqlState(err) == pgerrcode.ReadOnlySQLTransaction }

// IsLockTimeout reports whether a statement gave up waiting for a lock.
func IsLockTimeout(err error) bool { return sqlState(err) == pgerrcode.LockNotAvailable }

// IsMissingFile reports whether the server lacks a file of its own, such as an extension's library.
func IsMissingFile(err error) bool { return sqlState(err) == pgerrcode.UndefinedFile }

// IsBadRow reports whether Postgres refused a statement for what is in one of its
// rows, so that the other rows could succeed without it.
func IsBadRow(err error) bool {
	state := sqlState(err)
	return pgerrcode.IsDataException(state) || pgerrcode.IsIntegrityConstraintViolation(state) ||
		pgerrcode.IsProgramLimitExceeded(state)
}

func sqlState(err error) string {
	if pgErr, ok := errors.AsType[*pgconn.PgError](err); ok {
		return pgErr.Code
	}
	return ""
}
