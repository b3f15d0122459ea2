#!/bin/sh
# Regenerates internal/parser from Throng.g4. Needs ANTLR 4.13.2 as antlr4 on PATH.
set -eu

out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT
antlr4 -Werror -Dlanguage=Go -encoding UTF-8 -package parser -no-listener -o "$out" Throng.g4

# ANTLR keeps each rule's error label in use with a goto after the return, which
# go vet reports as unreachable. A dead branch before the label does the same job.
mkdir -p internal/parser
for file in throng_lexer.go throng_parser.go; do
	sed -e '/goto errorExit \/\/ Trick/d' \
		-e 's/^errorExit:/if false { goto errorExit }; errorExit:/' \
		"$out/$file" >"$out/edited"
	gofmt <"$out/edited" >"internal/parser/$file"
done
