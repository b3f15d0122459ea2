package table

import "regexp"

// footerBytes is the most that a report's footer takes.
const footerBytes = 2048

// reportFooter is what Salesforce puts below a report: its name, a copyright
// notice, and who ran it for which company.
var reportFooter = regexp.MustCompile(`^(?i)[\s,;]*[^@\r\n]+[\r\n]+"?Copyright \(c\) [\d-]+ salesforce(\.com)?, inc\.[^\r\n]*([\r\n]+[^@\r\n]+){0,3}\s*$`)

// skipFooter passes over the rest of a text if that is a report's footer. It
// follows an empty row, so no cell is in use.
func (r *Reader) skipFooter() error {
	s, ok := r.source.(*scanner)
	if !ok || s.raw || s.end-s.pos > footerBytes {
		return nil
	}
	if !s.eof {
		if err := s.fill(); err != nil {
			return err
		}
	}
	if s.pos < s.end && s.end-s.pos <= footerBytes && reportFooter.Match(s.unread()) {
		r.FooterRows, s.pos = uint64(len(filledLine.FindAllIndex(s.unread(), -1))), s.end
	}
	return nil
}

var filledLine = regexp.MustCompile(`[^\s,;][^\r\n]*`)
