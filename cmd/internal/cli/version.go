package cli

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/throngdb/throng/engine"
)

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Show the version, the storage format and the kernels in use",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			version := "(devel)"
			if build, ok := debug.ReadBuildInfo(); ok {
				version = build.Main.Version
			}
			platform := runtime.GOOS + "/" + runtime.GOARCH
			if a.json {
				return a.printJSON(map[string]any{
					"version":         version,
					"go":              runtime.Version(),
					"platform":        platform,
					"format":          engine.FormatVersion,
					"instruction_set": engine.InstructionSet(),
				})
			}
			_, err := fmt.Fprintf(a.stdout, "throng %s (%s, %s, storage format %d, %s kernels)\n",
				version, runtime.Version(), platform, engine.FormatVersion, engine.InstructionSet())
			return err
		},
	}
}
