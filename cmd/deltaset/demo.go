package main

import (
	"context"
	"io"
	"net/http"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/deltaset/deltaset/internal/command/demo"
)

func demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Run the whole pipeline against a built-in GitHub stand-in; needs only git",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return demo.Run(cmd.Context(), cmd.OutOrStdout(), serveThrough)
		},
	}
}

// serveThrough is `deltaset serve` with another way to GitHub, and with no setting from the environment.
func serveThrough(ctx context.Context, args []string, transport *http.Transport, logTo io.Writer) error {
	o := &serveOptions{roles: roles{true, true, true}}
	flags := pflag.NewFlagSet("serve", pflag.ContinueOnError)
	o.addFlags(flags)
	if err := flags.Parse(args); err != nil {
		return err
	}
	o.github.transport = transport
	log, err := o.logger(logTo)
	if err != nil {
		return err
	}
	return (&server{serveOptions: o, log: log}).run(ctx)
}
