package validate

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/command"
	"github.com/deltaset/deltaset/internal/terminal"
)

// A report is all that validate found, in the form of -o json.
type report struct {
	Sets     int       `json:"sets"`
	Errors   int       `json:"errors"`
	Warnings int       `json:"warnings"`
	Findings []finding `json:"findings"`
}

// A finding is a fault in a set or, without Set and Field, in the text of a file.
type finding struct {
	Level     string `json:"level"`
	File      string `json:"file"`
	Line      int    `json:"line,omitempty"`
	Namespace string `json:"namespace,omitempty"`
	Set       string `json:"set,omitempty"`
	Field     string `json:"field,omitempty"`
	Message   string `json:"message"`

	// text is its line in the text format.
	text string
}

func newReport(loadErr error, sets []*checkedSet) report {
	r := report{Sets: len(sets), Findings: []finding{}}
	if joined, isJoined := loadErr.(interface{ Unwrap() []error }); isJoined { // as manifest.Load returns them
		for _, err := range joined.Unwrap() {
			r.Findings, r.Errors = append(r.Findings, unreadable(err)), r.Errors+1
		}
	}
	for _, c := range sets {
		r.Findings = append(r.Findings, c.findings("error", c.Errors)...)
		r.Findings = append(r.Findings, c.findings("warning", c.Warnings)...)
		r.Errors, r.Warnings = r.Errors+len(c.Errors), r.Warnings+len(c.Warnings)
		if suspect := c.object.Suspect(); suspect != nil {
			r.Findings, r.Warnings = append(r.Findings, finding{
				Level: "warning", File: c.object.File, Line: suspect.Line, Message: suspect.Cause,
				text: fmt.Sprintf("%s:%d: warning: %s", c.object.File, suspect.Line, suspect.Cause),
			}), r.Warnings+1
		}
	}
	return r
}

var fileAndLine = regexp.MustCompile(`(?s)^(.*?)(?::(\d+))?: (.*)`)

func unreadable(err error) finding {
	f := finding{Level: "error", Message: err.Error(), text: err.Error()}
	if pathErr, isPath := errors.AsType[*fs.PathError](err); isPath {
		f.File = pathErr.Path
	} else if match := fileAndLine.FindStringSubmatch(f.Message); match != nil {
		f.File, f.Message = match[1], match[3]
		f.Line, _ = strconv.Atoi(match[2]) // zero where there is none
	}
	return f
}

func (c *checkedSet) findings(level string, faults []argo.FieldError) (findings []finding) {
	for _, fault := range faults {
		file, line := c.object.File, c.object.Line(fault.Field)
		findings = append(findings, finding{
			Level: level, File: file, Line: line, Namespace: c.object.GetNamespace(), Set: c.name(),
			Field: fault.Field, Message: fault.Message,
			text: fmt.Sprintf("%s:%d: %s: %s: %v", file, line, c.name(), level, fault),
		})
	}
	slices.SortStableFunc(findings, func(a, b finding) int { return a.Line - b.Line })
	return findings
}

func (r report) print(out io.Writer, format string) error {
	if format == "json" {
		return command.PrintJSON(out, r)
	}
	for _, f := range r.Findings {
		line := f.text
		if format == "github" {
			line = terminal.Line(f.workflowCommand())
		}
		fmt.Fprintln(out, line)
	}
	_, err := fmt.Fprintf(out, "sets: %d, errors: %d, warnings: %d\n", r.Sets, r.Errors, r.Warnings)
	return err
}

// Unescaped, a line break in a user's text would start a command of its own, and a comma another property.
var (
	escapeMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A").Replace
	escapeProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C").Replace
)

// workflowCommand is the line by which GitHub Actions shows a finding beside its file.
func (f finding) workflowCommand() string {
	properties := "file=" + escapeProperty(filepath.ToSlash(filepath.Clean(f.File)))
	if f.Line > 0 {
		properties += fmt.Sprintf(",line=%d", f.Line)
	}
	title, message := "Unreadable file", f.Message
	if f.Level == "warning" {
		title = "Pasted text"
	}
	if f.Set != "" {
		title, message = "ApplicationSet "+f.Set, f.Field+": "+f.Message
	}
	return fmt.Sprintf("::%s %s,title=%s::%s", f.Level, properties, escapeProperty(title), escapeMessage(message))
}
