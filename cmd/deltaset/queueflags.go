package main

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/deltaset/deltaset/queue"
)

func addQueueFlags(flags *pflag.FlagSet, o *queue.Options) {
	flags.StringVar(&o.DataDir, "data-dir", "data", "Where the embedded queue keeps its files")
	flags.StringVar(&o.URL, "nats-url", "", "An external NATS with JetStream, in place of the embedded queue. Separate servers with commas")
	flags.StringVar(&o.CredentialsFile, "nats-credentials-file", "", "A NATS credentials file")
	flags.StringVar(&o.CAFile, "nats-ca-file", "", "The certificate authority of the NATS servers")
	flags.StringVar(&o.CertFile, "nats-cert-file", "", "A client certificate for NATS")
	flags.StringVar(&o.KeyFile, "nats-key-file", "", "The key of the client certificate")
}

func namesQueue(flags *pflag.FlagSet) bool {
	return flags.Changed("data-dir") || flags.Changed("nats-url")
}

// visitQueue opens the queue of a deltaset that is running or has stopped.
func visitQueue(ctx context.Context, o queue.Options) (*queue.Queue, error) {
	o.Visit = true
	return queue.Open(ctx, o)
}
