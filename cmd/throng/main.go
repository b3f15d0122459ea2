// Throng counts and lists the users who match an expression.
package main

import (
	"os"

	"github.com/throngdb/throng/cmd/internal/cli"
)

func main() {
	os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
