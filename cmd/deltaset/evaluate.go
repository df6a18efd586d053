package main

import (
	"github.com/spf13/cobra"

	"github.com/deltaset/deltaset/internal/command/diff"
	"github.com/deltaset/deltaset/internal/command/explain"
	"github.com/deltaset/deltaset/internal/command/workspace"
	"github.com/deltaset/deltaset/queue"
)

// addWorkspaceFlags adds the flags of the commands that evaluate sets once.
func addWorkspaceFlags(cmd *cobra.Command, o *workspace.Options) {
	flags := cmd.Flags()
	addKubeFlags(flags, &o.Kube)
	addNamespaceFlags(flags, &o.Kube)
	addGitHubFlags(flags, &o.GitHub)
	addRenderFlags(flags, &o.Render)
	flags.StringArrayVar(&o.Repos, "repo", nil,
		"URL=DIR: read that repository, at any revision, from a local checkout as it is on disk")
	flags.BoolVar(&o.Anonymous, "github-anonymous", false,
		"The controller has no App and no token of any forge, so read anonymously for generators that name no credentials")
	o.Console, o.Inherit = cmd, inheritParameters(flags)
}

func renderCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "render FILE...",
		Short: "Print the Applications that sets give",
		Long: `Print the Applications that the sets in files, folders or standard input (-) give.
Clusters, Secrets and argocd-cmd-params-cm come from the same files or, with --kubeconfig, from the cluster too.
GITHUB_TOKEN stands in for credentials that are not among them, as do GITLAB_TOKEN and GITEA_TOKEN on the servers
that GITLAB_HOST and GITEA_HOST name.`,
		Example: "  deltaset render sets/ --repo https://github.com/acme/fleet=.",
		Args:    needsArgument("name a file, a folder, or - for standard input"),
	}
	var o workspace.Options
	addWorkspaceFlags(cmd, &o)
	output := addOutputFlag(cmd.Flags(), "yaml", "json")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		return workspace.Render(cmd.Context(), &o, paths, output.value)
	}
	return cmd
}

func diffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff [FILE...]",
		Short: "Show what would be created, updated, moved, replaced and deleted",
		Long: `Compare what the sets in the files give with the cluster's Applications or, with --against, with other files.
With no files, compare every set in the cluster, under the settings in argocd-cmd-params-cm.
The exit status is 0 for no difference, 1 for differences, and 2 for an error or for knowledge that is missing:
the clusters, a credential for a forge, or anything else that the answer depends on.`,
		Example: `  deltaset diff
  deltaset diff sets/ --against ../main/sets/ -o markdown
  deltaset diff sets/ --repo https://github.com/acme/fleet=. --against https://github.com/acme/fleet=../main`,
	}
	o, flags := &diff.Options{}, cmd.Flags()
	addWorkspaceFlags(cmd, &o.Options)
	o.Settings = addPolicyFlags(flags)
	output := addOutputFlag(flags, "text", "json", "markdown")
	flags.StringArrayVar(&o.Against, "against", nil,
		"Compare with the sets and Applications in this file or folder, or with URL=DIR, another checkout of a repository")
	flags.BoolVar(&o.FailOnDelete, "fail-on-delete", false,
		"Exit with 1 only if an Application would go, unless its workloads are known to stay")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error { return diff.Run(cmd.Context(), o, paths, output.value) }
	return cmd
}

func explainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain SUBJECT [FILE...]",
		Short: "Say why an Application exists, or why a pull request, repository or file has none",
		Long: `SUBJECT is an Application's name, owner/repo#12, owner/repo, or the path of a file or directory
in a repository. A name may be given as diff prints it: NAMESPACE/NAME, TARGET:NAME or NAMESPACE/TARGET:NAME.
With no files, the running deltaset answers, at no API call. If a stage does not answer, the exit status is 2.
` + howItIsReached + `
With files or --repo, with --fresh, or where no deltaset is found, the sets in the files or the cluster are evaluated
afresh. --data-dir or --nats-url then shows the delivery that last changed each Application.`,
		Example: "  deltaset explain shop-pr-12\n  deltaset explain acme/shop#12 sets/",
		Args:    needsArgument("name an Application, owner/repo#12, owner/repo or a path"),
	}
	o, flags, history := &explain.Options{}, cmd.Flags(), queue.Options{}
	o.Settings = addPolicyFlags(flags)
	addWorkspaceFlags(cmd, &o.Options)
	addQueueFlags(flags, &history)
	way, output := addWayFlags(flags, &o.Kube, &history), addOutputFlag(flags, "text", "json")
	flags.BoolVar(&o.Fresh, "fresh", false, "Evaluate the cluster's sets afresh, and do not ask the running deltaset")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		o.Way, o.History, o.JSON = way(), namedQueue(flags, history), output.value == "json"
		return explain.Run(cmd.Context(), o, args[0], args[1:])
	}
	return cmd
}
