// Package ads turns e-mail addresses and phone numbers into the hashes that ad
// platforms match users by.
package ads

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/nyaruka/phonenumbers/v2"

	"github.com/throngdb/throng/engine/value"
)

// Platform names an ad platform. The names are stored.
type Platform string

// The platforms.
const (
	Google Platform = "google"
	Meta   Platform = "meta"
	TikTok Platform = "tiktok"
)

// The addresses of a row.
const (
	email = iota
	phone
)

var headers = map[Platform][2]string{
	Google: {"Email", "Phone"},
	Meta:   {"email", "phone"},
	TikTok: {"Email_SHA256", "Phone_SHA256"},
}

// Form says how columns become rows of hashes. A feed stores it as JSON.
type Form struct {
	Platform Platform `json:"platform"`
	// Email and Phone say which columns there are. They come in that order.
	Email bool `json:"email"`
	Phone bool `json:"phone"`
	// Region is the country of numbers without a country code, in upper case.
	Region string `json:"region"`
}

// Check refuses a form that cannot be used.
func (f Form) Check() error {
	switch {
	case headers[f.Platform][email] == "":
		return errors.New("an audience needs a platform: google, meta or tiktok")
	case !f.Email && !f.Phone:
		return errors.New("an audience needs a column of e-mail addresses or of phone numbers")
	case f.Region != "" && phonenumbers.GetCountryCodeForRegion(f.Region) == 0:
		return fmt.Errorf("unknown region %.20q; use a country's two letters, such as US or GB", f.Region)
	}
	return nil
}

// addresses returns which address each column holds.
func (f Form) addresses() (kinds []int) {
	if f.Email {
		kinds = append(kinds, email)
	}
	if f.Phone {
		kinds = append(kinds, phone)
	}
	return kinds
}

// Header returns the platform's names for the columns.
func (f Form) Header() (names []string) {
	for _, kind := range f.addresses() {
		names = append(names, headers[f.Platform][kind])
	}
	return names
}

// digest is a hashed address, or zero for none.
type digest [sha256.Size]byte

func (d *digest) missing() bool { return *d == digest{} }

// hash returns no digest for what is not an address.
func (f Form) hash(kind int, cell string) digest {
	if cell = strings.TrimSpace(cell); len(cell) == 2*sha256.Size {
		if hashed, err := hex.DecodeString(cell); err == nil {
			return digest(hashed)
		}
	}
	normalize := f.normalEmail
	if kind == phone {
		normalize = f.normalPhone
	}
	if normal := normalize(cell); normal != "" {
		return sha256.Sum256([]byte(normal))
	}
	return digest{}
}

func (f Form) normalEmail(text string) string {
	if text = strings.ToLower(text); f.Platform != Meta {
		text = strings.Map(dropSpace, text)
	}
	local, domain, _ := strings.Cut(text, "@")
	if strings.ContainsFunc(local, isForeign) || strings.ContainsFunc(domain, isForeign) ||
		!strings.Contains(domain, ".") || strings.Contains(domain, "..") || strings.Trim(domain, ".") != domain {
		return ""
	}
	if f.Platform == Google && (domain == "gmail.com" || domain == "googlemail.com") {
		local, _, _ = strings.Cut(local, "+")
		local = strings.ReplaceAll(local, ".", "")
		text = local + "@" + domain
	}
	if local == "" {
		return ""
	}
	return text
}

func dropSpace(r rune) rune {
	if unicode.IsSpace(r) {
		return -1
	}
	return r
}

// isForeign reports whether a character has no place on either side of the @.
func isForeign(r rune) bool {
	switch r {
	case '@', ',', ';', ':', '<', '>', '(', ')', '[', ']', '"', '\\', ' ':
		return true
	}
	return !unicode.IsPrint(r)
}

func (f Form) normalPhone(text string) string {
	// A number that has been through a float must not be read as all its digits.
	if _, isNumber := value.ParseNumber(text); isNumber {
		if text = strings.TrimSuffix(text, ".0"); strings.ContainsAny(text, "eE") {
			return ""
		}
	}
	number := f.readPhone(text)
	if number == nil {
		return ""
	}
	if text = phonenumbers.Format(number, phonenumbers.E164); f.Platform == Meta {
		return strings.TrimPrefix(text, "+")
	}
	return text
}

func validPhone(text, region string) *phonenumbers.PhoneNumber {
	if number, err := phonenumbers.Parse(text, region); err == nil && phonenumbers.IsValidNumber(number) {
		return number
	}
	return nil
}

// readPhone returns nil for a number that is not valid, or that has two readings.
//
// Bare digits may have lost a plus or a zero in a column of numbers. Where
// landlines vary in length, a number with its country code is then a valid one
// of those as well.
func (f Form) readPhone(text string) *phonenumbers.PhoneNumber {
	national := validPhone(text, f.Region)
	if national == nil || text[0] == '0' || strings.Trim(text, "0123456789") != "" || isMobile(national) {
		return national
	}
	switch whole := validPhone("+"+text, ""); {
	case whole != nil && whole.GetCountryCode() == national.GetCountryCode():
		return whole
	case whole != nil && isMobile(whole):
		return nil
	}
	return national
}

func isMobile(number *phonenumbers.PhoneNumber) bool {
	kind := phonenumbers.GetNumberType(number)
	return kind == phonenumbers.MOBILE || kind == phonenumbers.FIXED_LINE_OR_MOBILE
}
