package cell

import (
	"errors"
	"regexp"
)

// ErrSheetError is the fault of a cell for which IsSheetError holds.
var ErrSheetError = errors.New("this is a spreadsheet's error; mend its formula, or take it as empty with --null")

// sheetError lists its words, since any #WORD! could be a hashtag. A workbook has
// the English ones, and CSV those of the program's language: German, French,
// Spanish and Portuguese, Italian, Dutch or Russian. A narrow column is saved as ###.
var sheetError = regexp.MustCompile(`^(#[¡¿]?(` +
	`DIV/0|REF|VALUE|NAME|NUM|NULL|SPILL|CALC|FIELD|BLOCKED|CONNECT|BUSY|UNKNOWN|PYTHON|ERROR|` +
	`BEZUG|WERT|ZAHL|ÜBERLAUF|VALEUR|NOM|NOMBRE|NUL|VALOR|NOME|NÚM|NULO|RIF|VALORE|NULLO|` +
	`DEEL/0|VERW|WAARDE|NAAM|GETAL|LEEG|ДЕЛ/0|ССЫЛКА|ЗНАЧ|ИМЯ|ЧИСЛО|ПУСТО) ?[!?]|` +
	`#(N/A|NV|N/D|N/B|Н/Д|GETTING_DATA|#+)|(Err|Fehler) ?:[57]\d\d)$`)

// IsSheetError reports whether text is what a spreadsheet shows in place of a
// formula's result. Cheap tests keep nearly all cells from the pattern.
func IsSheetError(text []byte) bool {
	n := len(text)
	return n > 1 && (text[0] == '#' || n >= len("Err:502") && text[n-4] == ':') && sheetError.Match(text)
}
