package git

import (
	"cmp"
	"errors"
	"net/url"
	"regexp"
	"strings"
)

// errURL does not quote the URL, since the credentials in one that does not parse cannot be cut out.
var errURL = errors.New("the repository URL must have the form " +
	"https://host/path, http://host/path, ssh://user@host/path or user@host:path")

var scpLike = regexp.MustCompile(`^([^@/:\s]+)@([^@/:\s\[\]]+|\[[0-9A-Fa-f:.]+\]):(.+)$`)

var defaultPorts = map[string]string{"https": "443", "http": "80", "ssh": "22"}

func schemeAndPort(u *url.URL) string {
	return u.Scheme + ":" + cmp.Or(u.Port(), defaultPorts[u.Scheme])
}

// parseURL accepts network URLs only. An scp-like URL gets the scheme ssh and keeps its relative path.
func parseURL(raw string) (*url.URL, error) {
	raw = strings.TrimRight(strings.TrimSpace(raw), "/")
	if m := scpLike.FindStringSubmatch(raw); m != nil {
		return &url.URL{Scheme: "ssh", User: url.User(m[1]), Host: m[2], Path: m[3]}, nil
	}
	u, err := url.Parse(raw)
	if err != nil || u.Hostname() == "" || u.RawQuery != "" || u.Fragment != "" {
		return nil, errURL
	}
	if u.Scheme != "https" && u.Scheme != "http" && u.Scheme != "ssh" {
		return nil, errURL
	}
	return u, nil
}

// hasLogin reports whether a URL brings credentials of its own. SSH takes none from a URL.
func hasLogin(raw string) bool {
	u, err := parseURL(raw)
	return err == nil && u.User != nil && u.Scheme != "ssh"
}

func withoutUser(u *url.URL) string {
	bare := *u
	bare.User = nil
	return bare.String()
}

// Locate returns a repository URL's host, without port, and its path as "owner/name", both in lower case.
// Both are empty if the URL is not one that Read accepts.
func Locate(url string) (host, repo string) {
	u, err := parseURL(url)
	if err != nil {
		return "", ""
	}
	host = strings.ToLower(u.Hostname())
	if host == "ssh.github.com" {
		host = "github.com"
	}
	return host, strings.TrimSuffix(strings.Trim(strings.ToLower(u.Path), "/"), ".git")
}

// sameServer reports whether two URLs have one scheme, host and port.
func sameServer(a, b string) bool {
	server := func(raw string) string {
		u, err := parseURL(raw)
		if err != nil {
			return ""
		}
		return strings.ToLower(u.Hostname()) + " " + schemeAndPort(u)
	}
	return server(a) != "" && server(a) == server(b)
}

// SameRepository reports whether two URLs are ways to write one repository.
func SameRepository(a, b string) bool {
	host, repo := Locate(a)
	otherHost, otherRepo := Locate(b)
	return a == b || repo != "" && host == otherHost && repo == otherRepo
}
