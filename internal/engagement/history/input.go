package history

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/klauspost/compress/gzip"

	"github.com/dogear/dogear/internal/fault"
)

// An archive may expand to maxExpansion times its size, and always to smallExpansion, but never past MaxExpandedBytes.
const (
	MaxExpandedBytes = 8 << 30
	maxExpansion     = 200
	smallExpansion   = 64 << 20
	maxFiles         = 1000
	// maxDirectoryBytes bounds a ZIP's list of files, which package zip holds whole.
	maxDirectoryBytes = 2 << 20
)

// Input is what an import reads: the files of a folder or an archive, one file, or a database.
type Input struct {
	// Name is shown in the list of imports, so it holds no password.
	Name string
	// Files are in order of name. Hidden ones are left out, with all that a Mac adds to a ZIP.
	Files []*File
	// URL is set in place of Files, for a format that TakesURL.
	URL string
	// Website picks one of several that the input has.
	Website string

	// Size is all the files' bytes once expanded, and Done how many were read. A format that reads a URL counts its rows here.
	Size, Done atomic.Int64
	closers    []io.Closer
}

// File is one file of an input, as it is once expanded.
type File struct {
	// Name has no folder and no .gz.
	Name string
	in   *Input
	open func() (io.ReadCloser, error)
}

// Open reads the file from its start. What is read counts as progress.
func (f *File) Open() (io.ReadCloser, error) {
	r, err := f.open()
	if err != nil {
		return nil, damaged(f.Name, err)
	}
	return &progressReader{r, f}, nil
}

type progressReader struct {
	io.ReadCloser
	file *File
}

func (r *progressReader) Read(p []byte) (int, error) {
	n, err := r.ReadCloser.Read(p)
	if r.file.in.Done.Add(int64(n)); err != nil && !errors.Is(err, io.EOF) {
		err = damaged(r.file.Name, err)
	}
	return n, err
}

func damaged(name string, err error) error {
	return fault.Invalid("%q cannot be read (%v): it may be cut short, damaged or encrypted", name, err)
}

// OpenPath opens a file, an archive or a folder. Close the input after use.
func OpenPath(name string) (in *Input, err error) {
	in = &Input{Name: filepath.Base(name)}
	// The separator follows a link to a folder.
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		name += string(filepath.Separator)
	}
	err = filepath.WalkDir(name, func(at string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case at != name && isHidden(entry.Name()) && entry.IsDir():
			return fs.SkipDir
		case entry.IsDir() || (at != name && isHidden(entry.Name())):
			return nil
		}
		file, err := os.Open(at)
		if err != nil {
			return err
		}
		in.closers = append(in.closers, file)
		info, err := file.Stat()
		if err != nil {
			return err
		} else if !info.Mode().IsRegular() {
			return in.addStream(entry.Name(), file)
		}
		return in.add(entry.Name(), io.NewSectionReader(file, 0, info.Size()))
	})
	return in.opened(err)
}

// OpenStream is OpenPath for what can be read only once. It keeps a copy in a temporary file.
func OpenStream(name string, stream io.Reader) (*Input, error) {
	in := &Input{Name: name}
	return in.opened(in.addStream(name, stream))
}

func (in *Input) opened(err error) (*Input, error) {
	if err != nil {
		in.Close()
		return nil, err
	}
	slices.SortStableFunc(in.Files, func(a, b *File) int { return strings.Compare(a.Name, b.Name) })
	return in, nil
}

// Close frees the input's files.
func (in *Input) Close() {
	for _, closer := range in.closers {
		closer.Close()
	}
}

func isHidden(name string) bool { return strings.HasPrefix(name, ".") || name == "__MACOSX" }

func (in *Input) addStream(name string, stream io.Reader) error {
	file, err := newTempFile()
	if err != nil {
		return err
	}
	in.closers = append(in.closers, file)
	size, err := io.Copy(file, io.LimitReader(stream, MaxExpandedBytes+1))
	if err != nil {
		return err
	}
	return in.add(name, io.NewSectionReader(file, 0, size))
}

func (in *Input) add(name string, data *io.SectionReader) error {
	start := make([]byte, 4)
	_, _ = data.ReadAt(start, 0) // a shorter file is no archive
	whole := func() io.Reader { return io.NewSectionReader(data, 0, data.Size()) }
	limit := min(max(data.Size()*maxExpansion, smallExpansion), MaxExpandedBytes)
	switch {
	case bytes.Equal(start, []byte("PK\x03\x04")):
		return in.addZIP(name, data, limit)
	case !bytes.HasPrefix(start, []byte("\x1f\x8b")):
		return in.addFile(name, data.Size(), func() (io.ReadCloser, error) { return io.NopCloser(whole()), nil })
	}
	// Only expanding it tells its size, and that is much quicker than importing it.
	open := func() (io.ReadCloser, error) { return gzip.NewReader(whole()) }
	expanded, err := open()
	if err != nil {
		return damaged(name, err)
	}
	size, err := io.Copy(io.Discard, io.LimitReader(expanded, limit+1))
	if err != nil {
		return damaged(name, err)
	} else if size > limit {
		return expandsTooFar(name, limit)
	}
	return in.addFile(strings.TrimSuffix(name, ".gz"), size, open)
}

func (in *Input) addZIP(name string, data *io.SectionReader, limit int64) error {
	bounded := &boundedReaderAt{data, maxDirectoryBytes}
	archive, err := zip.NewReader(bounded, data.Size())
	if bounded.left < 0 {
		return errTooManyFiles
	} else if err != nil {
		return damaged(name, err)
	}
	bounded.left = 1 << 62
	left := uint64(limit)
	for _, file := range archive.File {
		at := strings.ReplaceAll(file.Name, `\`, "/")
		if at == "xl/workbook.xml" || at == "content.xml" {
			return fault.Invalid("%q is a spreadsheet's own file: save it as CSV", name)
		}
		if strings.HasSuffix(at, "/") || slices.ContainsFunc(strings.Split(path.Clean(at), "/"), isHidden) {
			continue
		}
		if ending := strings.ToLower(path.Ext(at)); ending == ".zip" || ending == ".gz" {
			return fault.Invalid("%q holds another archive, %q: unpack that, or import it by itself", name, cleanName(path.Base(at)))
		}
		// Package zip fails a file that is longer than it says.
		if file.UncompressedSize64 > left {
			return expandsTooFar(name, limit)
		}
		left -= file.UncompressedSize64
		if err := in.addFile(path.Base(at), int64(file.UncompressedSize64), file.Open); err != nil {
			return err
		}
	}
	return nil
}

func (in *Input) addFile(name string, size int64, open func() (io.ReadCloser, error)) error {
	if len(in.Files) == maxFiles {
		return errTooManyFiles
	}
	if in.Size.Add(size) > MaxExpandedBytes {
		return fault.OverLimit("an import reads at most %d GB: bring fewer days at a time", MaxExpandedBytes>>30)
	}
	in.Files = append(in.Files, &File{cleanName(name), in, open})
	return nil
}

var errTooManyFiles = fault.OverLimit("an import reads at most %d files", maxFiles)

func expandsTooFar(name string, limit int64) error {
	return fault.OverLimit("%q expands past the limit of %d MB for an archive of its size (%d times that, and at most %d GB)",
		name, limit>>20, maxExpansion, MaxExpandedBytes>>30)
}

type boundedReaderAt struct {
	io.ReaderAt
	left int64
}

func (r *boundedReaderAt) ReadAt(p []byte, offset int64) (int, error) {
	if r.left -= int64(len(p)); r.left < 0 {
		return 0, errTooManyFiles
	}
	return r.ReaderAt.ReadAt(p, offset)
}
