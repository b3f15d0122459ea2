package xlsx

import (
	"archive/zip"
	"encoding/xml"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/klauspost/compress/flate"
	"golang.org/x/net/html/charset"
)

// Limits on a part of the archive, once it is unzipped.
const (
	maxSheetBytes  = 8 << 30
	maxSharedBytes = 2 << 30
	maxOtherBytes  = 256 << 20
)

// archive has the parts of a workbook, by their paths in lower case.
type archive map[string]*zip.File

func openArchive(data *io.SectionReader) (archive, error) {
	zipped, err := zip.NewReader(data, data.Size())
	if err != nil {
		return nil, err
	}
	zipped.RegisterDecompressor(zip.Deflate, flate.NewReader)
	parts := archive{}
	for _, file := range zipped.File {
		parts[partName("", file.Name)] = file
	}
	return parts, nil
}

// partName resolves a path that one part gives for another.
func partName(from, target string) string {
	if target = strings.ReplaceAll(target, `\`, "/"); !path.IsAbs(target) {
		target = path.Join("/", path.Dir(from), target)
	}
	return strings.ToLower(path.Clean(target))
}

// open refuses a part that says it is too large. The zip reader holds it to that.
func (a archive) open(part string, limit uint64) (io.ReadCloser, error) {
	switch file := a[part]; {
	case file == nil:
		return nil, fmt.Errorf("%s is missing", part)
	case file.UncompressedSize64 > limit:
		return nil, fmt.Errorf("%s unzips to over %d MiB", part, limit>>20)
	default:
		return file.Open()
	}
}

func newDecoder(r io.Reader) *xml.Decoder {
	d := xml.NewDecoder(r)
	d.CharsetReader = charset.NewReaderLabel
	return d
}

// scan gives read a part, and then goes on to its checksum.
func (a archive) scan(part string, limit uint64, read func(*xml.Decoder) error) error {
	r, err := a.open(part, limit)
	if err != nil {
		return err
	}
	defer func() { _ = r.Close() }() // It was only read.
	if err := read(newDecoder(r)); err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, r)
	return err
}

func (a archive) decode(part string, into any) error {
	return a.scan(part, maxOtherBytes, func(d *xml.Decoder) error { return d.Decode(into) })
}

// links are what a part refers to, by their IDs.
type links map[string]struct{ kind, part string }

// links returns those of a part, or with no name those of the archive.
func (a archive) links(part string) (links, error) {
	var list struct {
		Links []struct {
			ID     string `xml:"Id,attr"`
			Type   string `xml:",attr"`
			Target string `xml:",attr"`
		} `xml:"Relationship"`
	}
	dir, name := path.Split(part)
	all, listing := links{}, path.Join("/", dir, "_rels", name+".rels")
	if a[listing] == nil {
		return all, nil
	}
	err := a.decode(listing, &list)
	for _, l := range list.Links {
		// Writers list parts that they leave out for being empty.
		if target := partName(part, l.Target); a[target] != nil || path.Base(l.Type) == "worksheet" {
			all[l.ID] = struct{ kind, part string }{path.Base(l.Type), target}
		}
	}
	return all, err
}

// to returns the parts of one kind.
func (l links) to(kind string) (parts []string) {
	for _, link := range l {
		if link.kind == kind {
			parts = append(parts, link.part)
		}
	}
	return parts
}
