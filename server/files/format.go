// Package files holds what reading and writing users' files share: formats,
// compression, and the guard against spreadsheet formulas. Below it, table
// turns a file into rows (a workbook through xlsx), cell reads their values, where filters them, load
// sends rows and bitmaps to the Import call, and export writes what the Export
// call returns. All of it runs on the client.
package files

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
)

// Format names a file format as users spell it.
type Format string

// The formats. CSV, TSV and Text are read alike, because a file's name says
// little about its delimiter.
const (
	CSV     Format = "csv"
	TSV     Format = "tsv"
	Text    Format = "txt"
	JSONL   Format = "jsonl"
	Parquet Format = "parquet"
	XLSX    Format = "xlsx"
	Roaring Format = "roaring"
	Redis   Format = "redis"
)

// MaxRedisBytes holds 2^32 bits, and is also Redis's own limit for a string.
const MaxRedisBytes = 512 << 20

var formats = map[string]Format{
	"csv": CSV, "tsv": TSV, "txt": Text, "jsonl": JSONL, "ndjson": JSONL,
	"parquet": Parquet, "xlsx": XLSX, "roaring": Roaring, "redis": Redis,
}

// ParseFormat returns the format with that name. No name gives no format.
func ParseFormat(name string) (Format, error) {
	format, ok := formats[strings.ToLower(name)]
	if !ok && name != "" {
		return "", fmt.Errorf("unknown format %q: use csv, tsv, txt, jsonl, parquet, xlsx, roaring or redis", name)
	}
	return format, nil
}

// IsBitmap reports whether the format holds a set of integers, not rows.
func (f Format) IsBitmap() bool { return f == Roaring || f == Redis }

// Name is a path cut at its extensions: "out/vip", ".csv" and ".gz".
type Name struct {
	Stem, Extension, Suffix string
}

// SplitName cuts a path into its stem, its extension and its compression suffix.
func SplitName(path string) Name {
	var n Name
	if suffix := filepath.Ext(path); compressions[strings.ToLower(suffix)] != Plain {
		n.Suffix, path = suffix, strings.TrimSuffix(path, suffix)
	}
	n.Extension = filepath.Ext(path)
	n.Stem = strings.TrimSuffix(path, n.Extension)
	return n
}

// Format returns the format that the extension names, if any.
func (n Name) Format() Format {
	return formats[strings.ToLower(strings.TrimPrefix(n.Extension, "."))]
}

// Compression returns the compression that the suffix names.
func (n Name) Compression() Compression { return compressions[strings.ToLower(n.Suffix)] }

// foreignFormat names what the first bytes of a file show it to be, if no reader takes that.
func foreignFormat(head []byte) error {
	for signature, advice := range map[string]string{
		"\xd0\xcf\x11\xe0":    "an .xls workbook, or one with a password; save it as plain .xlsx or as CSV",
		"ARROW1\x00":          "an Arrow or Feather file; save it as Parquet or CSV",
		"Obj\x01":             "an Avro file; save it as Parquet or CSV",
		"SQLite format 3\x00": "an SQLite database; export a table as CSV",
		"\xfd7zXZ\x00":        "compressed with xz; unpack it first",
		"7z\xbc\xaf\x27\x1c":  "a 7-Zip archive; unpack it first",
	} {
		if strings.HasPrefix(string(head), signature) {
			return errors.New("this is " + advice)
		}
	}
	return nil
}
