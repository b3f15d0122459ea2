// Package files holds what reading and writing users' files share: formats,
// compression, and the guard against spreadsheet formulas. Below it, table
// turns a file into rows, cell reads their values, where filters them, load
// sends rows and bitmaps to the Import call, and export writes what the Export
// call returns. All of it runs on the client.
package files

import (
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
