package ads

import (
	"crypto/sha256"
	"testing"
)

func TestNormalForms(t *testing.T) {
	for _, c := range []struct {
		kind                       int
		cell, google, meta, tiktok string
	}{
		{email, " Ann.Lee+Shop@Gmail.com ", "annlee@gmail.com", "ann.lee+shop@gmail.com", "ann.lee+shop@gmail.com"},
		{email, "a.b+c@googlemail.com", "ab@googlemail.com", "a.b+c@googlemail.com", "a.b+c@googlemail.com"},
		{email, "A.b+c@notgmail.com", "a.b+c@notgmail.com", "a.b+c@notgmail.com", "a.b+c@notgmail.com"},
		{email, "ann lee@example.com", "annlee@example.com", "", "annlee@example.com"},
		{email, "+x@gmail.com", "", "+x@gmail.com", "+x@gmail.com"},
		{kind: email, cell: " "},
		{kind: email, cell: "ann"},
		{kind: email, cell: "@example.com"},
		{kind: email, cell: "ann@example"},
		{kind: email, cell: "a@example.com,b@example.com"},
		{kind: email, cell: "Ann <a@example.com>"},
		{phone, "030 901820", "+4930901820", "4930901820", "+4930901820"},
		{phone, "001 650-253-0000", "+16502530000", "16502530000", "+16502530000"},
		{phone, "+44 (0)20 7031 3000", "+442070313000", "442070313000", "+442070313000"},
		{phone, "4930901820.0", "+4930901820", "4930901820", "+4930901820"},
		{phone, "4915112345678", "+4915112345678", "4915112345678", "+4915112345678"},
		{phone, "15112345678", "+4915112345678", "4915112345678", "+4915112345678"},
		{phone, "4911234567", "+494911234567", "494911234567", "+494911234567"},
		{kind: phone, cell: "447400123456"}, // a British mobile, or a landline in 04474
		{kind: phone, cell: "4.93090182E+09"},
		{kind: phone, cell: "12"},
		{kind: phone, cell: "unknown"},
	} {
		for platform, normal := range map[Platform]string{Google: c.google, Meta: c.meta, TikTok: c.tiktok} {
			var want digest
			if normal != "" {
				want = sha256.Sum256([]byte(normal))
			}
			if got := (Form{Platform: platform, Region: "DE"}).hash(c.kind, c.cell); got != want {
				t.Errorf("for %s, %q is not hashed as %q", platform, c.cell, normal)
			}
		}
	}
}
