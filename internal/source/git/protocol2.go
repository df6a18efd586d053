package git

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
)

// protocol2 is a session with a server that lists only the refs that it is asked for. go-git v5 does not speak it.
type protocol2 struct {
	conn   connection
	offers fetchFeatures
}

// fetchFeatures are the optional parts of protocol 2's fetch command.
type fetchFeatures struct{ shallow, filter bool }

func startProtocol2(conn connection, capabilities io.Reader) (session, error) {
	s := protocol2{conn: conn}
	err := (&packetReader{from: capabilities}).eachLine(func(line string) error {
		if list, ok := strings.CutPrefix(line, "fetch="); ok {
			features := strings.Fields(list)
			s.offers.shallow = slices.Contains(features, "shallow")
			s.offers.filter = slices.Contains(features, "filter")
		}
		return checkObjectFormat([]string{line})
	})
	if err != nil {
		return nil, err
	}
	return s, nil
}

func command(name string, arguments []string) []byte {
	message := append(appendLine(nil, "command="+name), delimiterPacket...)
	for _, argument := range arguments {
		message = appendLine(message, argument)
	}
	return append(message, flushPacket...)
}

func (s protocol2) listRefs(ctx context.Context, prefixes []string) (*packp.AdvRefs, error) {
	arguments := []string{"peel"}
	for _, prefix := range prefixes {
		arguments = append(arguments, "ref-prefix "+prefix)
	}
	answer, err := s.conn.send(ctx, command("ls-refs", arguments), false)
	if err != nil {
		return nil, err
	}
	defer answer.Close()
	refs := packp.NewAdvRefs()
	packets := &packetReader{from: io.LimitReader(answer, maxUnpackedBytes)}
	if err := packets.eachLine(func(line string) error { return addRef(refs, line) }); err != nil {
		return nil, err
	}
	return refs, nil
}

// addRef takes a line of the form "ID NAME", with "peeled:ID" after it for an annotated tag.
func addRef(refs *packp.AdvRefs, line string) error {
	fields := strings.Split(line, " ")
	if len(fields) < 2 || !plumbing.IsHash(fields[0]) {
		return errNotGit
	}
	tip, name := plumbing.NewHash(fields[0]), fields[1]
	if name == "HEAD" {
		refs.Head = &tip
		return nil
	}
	refs.References[name] = tip
	for _, attribute := range fields[2:] {
		if commit, ok := strings.CutPrefix(attribute, "peeled:"); ok {
			refs.Peeled[name] = plumbing.NewHash(commit)
		}
	}
	return nil
}

func (s protocol2) offersFilter() bool { return s.offers.filter }

// mayWithhold goes by the refusal, since no capability tells. In protocol 2, git itself hands out all that it has.
func (s protocol2) mayWithhold(failure error) bool {
	refused, ok := errors.AsType[*refusal](failure)
	return ok && !refused.isServerFault() && !strings.Contains(refused.reason, "not our ref")
}

func (s protocol2) fetch(ctx context.Context, q query) (io.ReadCloser, error) {
	arguments := []string{"ofs-delta", "no-progress"}
	if q.filter != "" {
		arguments = append(arguments, "filter "+string(q.filter))
	}
	if q.depth > 0 && s.offers.shallow {
		arguments = append(arguments, fmt.Sprint("deepen ", q.depth))
	}
	for _, want := range q.wants {
		arguments = append(arguments, "want "+want.String())
	}
	if !q.have.IsZero() {
		arguments = append(arguments, "thin-pack", "have "+q.have.String())
	}
	answer, err := s.conn.send(ctx, command("fetch", append(arguments, "done")), true)
	if err != nil {
		return nil, err
	}
	packets := &packetReader{from: answer}
	if err := skipToPack(packets); err != nil {
		_ = answer.Close()
		return nil, err
	}
	return readCloser{&packBand{packets: packets}, answer}, nil
}

func skipToPack(packets *packetReader) error {
	for {
		line, err := packets.line()
		if errors.Is(err, io.EOF) {
			return errors.New("the server sent no pack")
		}
		if err != nil || line == "packfile" {
			return err
		}
	}
}
