package argo

import "cmp"

// Normalized drops the blocks that Argo CD counts as empty. It changes nothing that s points to.
func (s Spec) Normalized() Spec {
	s.Project = cmp.Or(s.Project, "default")
	if s.SyncPolicy != nil && s.SyncPolicy.empty() {
		s.SyncPolicy = nil
	}
	if s.Source != nil && len(s.Sources) == 0 {
		s.Source = new(s.Source.Normalized())
	}
	return s
}

// Normalized drops the tools that have no settings.
func (s Source) Normalized() Source {
	if s.Helm != nil && s.Helm.empty() {
		s.Helm = nil
	}
	if s.Kustomize != nil && s.Kustomize.empty() {
		s.Kustomize = nil
	}
	if s.Directory != nil && s.Directory.empty() {
		s.Directory = nil
	}
	return s
}

// SyncedSources returns the sources that the application controller compares and syncs.
func (s Spec) SyncedSources() []Source {
	switch h := s.SourceHydrator; {
	case h != nil:
		repo := cmp.Or(h.SyncSource.RepoURL, h.DrySource.RepoURL)
		return []Source{{RepoURL: repo, Path: h.SyncSource.Path, TargetRevision: h.SyncSource.TargetBranch}}
	case len(s.Sources) == 0 && s.Source != nil:
		return []Source{*s.Source}
	}
	return s.Sources
}

func (p *syncPolicy) empty() bool {
	return p.Automated == nil && len(p.SyncOptions) == 0 && p.Retry == nil && p.ManagedNamespaceMetadata == nil
}

func (h *helm) empty() bool {
	return cmp.Or(h.ReleaseName, h.Values, h.Version, h.Namespace, h.KubeVersion) == "" &&
		len(h.ValueFiles)+len(h.Parameters)+len(h.FileParameters)+len(h.APIVersions) == 0 &&
		!cmp.Or(h.PassCredentials, h.IgnoreMissingValueFiles, h.SkipCrds, h.SkipTests, h.SkipSchemaValidation) &&
		h.ValuesObject == nil
}

// empty overlooks the switches that only modify labels and annotations, as Argo CD does.
func (k *kustomize) empty() bool {
	return cmp.Or(k.NamePrefix, k.NameSuffix, k.Version, k.Namespace, k.KubeVersion) == "" &&
		len(k.Images)+len(k.Replicas)+len(k.CommonLabels)+len(k.CommonAnnotations) == 0 &&
		len(k.Patches)+len(k.Components)+len(k.APIVersions) == 0 && !k.IgnoreMissingComponents
}

func (d *directory) empty() bool {
	return !d.Recurse && d.Include == "" && d.Exclude == "" && d.Jsonnet.IsZero()
}

// IsZero makes encoding/json leave out a block of empty lists.
func (j jsonnet) IsZero() bool { return len(j.ExtVars)+len(j.TLAs)+len(j.Libs) == 0 }
