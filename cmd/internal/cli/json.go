package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// obeyed is what JSON may hold as it is, but a terminal would act on.
var obeyed = regexp.MustCompile(`[\x7f-\x{9f}\x{61c}\x{200e}\x{200f}\x{202a}-\x{202e}\x{2066}-\x{2069}]`)

// printJSON writes v to standard output as one line.
func (a *app) printJSON(v any) error {
	var line strings.Builder
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		return err
	}
	text := line.String()
	if isTerminal(a.stdout) {
		text = obeyed.ReplaceAllStringFunc(text, func(c string) string { return fmt.Sprintf(`\u%04x`, []rune(c)[0]) })
	}
	_, err := io.WriteString(a.stdout, text)
	return err
}

// jsonFields turns a message into what --json prints. Protobuf's own JSON would
// put counts in quotes.
func jsonFields(m proto.Message) map[string]any {
	message, object := m.ProtoReflect(), map[string]any{}
	fields := message.Descriptor().Fields()
	for i := range fields.Len() {
		switch field := fields.Get(i); {
		case !message.Has(field) && (field.HasPresence() || field.Enum() != nil || field.Name() == "warnings"):
		case field.IsList():
			list := message.Get(field).List()
			items := make([]any, list.Len())
			for i := range items {
				items[i] = jsonValue(field, list.Get(i))
			}
			object[string(field.Name())] = items
		default:
			object[string(field.Name())] = jsonValue(field, message.Get(field))
		}
	}
	return object
}

func jsonValue(field protoreflect.FieldDescriptor, v protoreflect.Value) any {
	if field.Message() != nil {
		return jsonFields(v.Message().Interface())
	}
	if enum := field.Enum(); enum != nil && enum.Values().ByNumber(v.Enum()) != nil {
		_, word, _ := strings.Cut(string(enum.Values().ByNumber(v.Enum()).Name()), "_")
		return strings.ToLower(word)
	}
	return v.Interface()
}
