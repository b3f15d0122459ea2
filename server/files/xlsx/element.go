package xlsx

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"strconv"
)

// These walk XML by raw tokens, which is several times as fast as decoding it.

func token(d *xml.Decoder) (xml.Token, error) {
	t, err := d.RawToken()
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return t, err
}

// child starts the next element inside the current one. If there is none, it
// ends the current one and returns no name.
func child(d *xml.Decoder) (xml.StartElement, error) {
	for {
		t, err := token(d)
		if start, ok := t.(xml.StartElement); ok {
			return start, nil
		} else if _, ok := t.(xml.EndElement); ok || err != nil {
			return xml.StartElement{}, err
		}
	}
}

// eachChild reads the rest of the current element. Read must do so for each child.
func eachChild(d *xml.Decoder, read func(xml.StartElement) error) error {
	for {
		start, err := child(d)
		if start.Name.Local == "" {
			return err
		}
		if err := read(start); err != nil {
			return err
		}
	}
}

// appendText appends all the text in the rest of the current element.
func appendText(text []byte, d *xml.Decoder) ([]byte, error) {
	for depth := 1; depth > 0; {
		t, err := token(d)
		switch t := t.(type) {
		case xml.CharData:
			text = append(text, t...)
		case xml.StartElement:
			depth++
		case xml.EndElement:
			depth--
		}
		if err != nil {
			return text, err
		}
	}
	return text, nil
}

func skip(d *xml.Decoder) error {
	_, err := appendText(nil, d)
	return err
}

// appendRichText appends a text and its runs, but not their phonetic readings.
func appendRichText(text []byte, d *xml.Decoder) ([]byte, error) {
	start := len(text)
	plain := func(e xml.StartElement) (err error) {
		if e.Name.Local != "t" {
			return skip(d)
		}
		text, err = appendText(text, d)
		return err
	}
	err := eachChild(d, func(e xml.StartElement) error {
		if e.Name.Local == "r" {
			return eachChild(d, plain)
		}
		return plain(e)
	})
	return append(text[:start], unescaped(text[start:])...), err
}

// escape stands for a character that XML cannot hold.
var escape = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

func unescaped(text []byte) []byte {
	if !bytes.Contains(text, []byte("_x")) {
		return text
	}
	return escape.ReplaceAllFunc(text, func(match []byte) []byte {
		r, _ := strconv.ParseUint(string(match[2:6]), 16, 16) // The pattern has checked it.
		return []byte(string(rune(r)))
	})
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}
