version: 2
project_name: deltaset

builds:
  - main: ./cmd/deltaset
    env: [CGO_ENABLED=0]
    goos: [linux, darwin]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    tags: [timetzdata] # templates can name time zones
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    files: [LICENSE, README*, docs, examples, charts/deltaset]

checksum:
  name_template: checksums.txt

release:
  draft: true
