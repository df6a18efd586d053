package git

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/protocol/packp/sideband"
)

// These packets have no payload. go-git's pktline knows only the first.
const (
	flushPacket     = "0000"
	delimiterPacket = "0001"
)

const packetHeaderBytes = len(flushPacket)

var (
	errCutOff = errors.New("the server's answer was cut off")
	errNotGit = errors.New("the answer is not in git's protocol: check the URL and the repository Secret")
)

func appendLine(message []byte, line string) []byte {
	return fmt.Appendf(message, "%04x%s\n", packetHeaderBytes+len(line)+1, line)
}

// A packetReader reads git's length-prefixed packets, and no byte beyond the last that it is asked for.
type packetReader struct {
	from   io.Reader
	buffer []byte
}

// next returns a payload that is valid until the next call. io.EOF stands for a flush packet, and for nothing else.
func (p *packetReader) next() ([]byte, error) {
	header, err := p.read(packetHeaderBytes)
	switch {
	case err != nil:
		return nil, err
	case string(header) == flushPacket:
		return nil, io.EOF
	case string(header) == delimiterPacket:
		return nil, nil
	}
	size, err := strconv.ParseUint(string(header), 16, 16)
	if err != nil || int(size) < packetHeaderBytes {
		return nil, errNotGit
	}
	return p.read(int(size) - packetHeaderBytes)
}

func (p *packetReader) read(size int) ([]byte, error) {
	if size > len(p.buffer) {
		p.buffer = make([]byte, size)
	}
	_, err := io.ReadFull(p.from, p.buffer[:size])
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, errCutOff
	}
	return p.buffer[:size], err
}

func (p *packetReader) line() (string, error) {
	payload, err := p.next()
	if err != nil {
		return "", err
	}
	line := strings.TrimSuffix(string(payload), "\n")
	if reason, refused := strings.CutPrefix(line, "ERR "); refused {
		return "", &refusal{reason: reason}
	}
	return line, nil
}

// eachLine visits the lines before the next flush packet. Without that packet, the list is cut off.
func (p *packetReader) eachLine(visit func(line string) error) error {
	for {
		line, err := p.line()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if err := visit(line); err != nil {
			return err
		}
	}
}

// A packBand takes a pack out of side-band packets. go-git's Demuxer does not tell a refusal from a broken connection.
type packBand struct {
	packets *packetReader
	unread  []byte
}

func (b *packBand) Read(into []byte) (int, error) {
	for len(b.unread) == 0 {
		payload, err := b.packets.next()
		if err != nil || len(payload) == 0 {
			return 0, cmp.Or(err, errCorruptPack)
		}
		switch sideband.Channel(payload[0]) {
		case sideband.PackData:
			b.unread = payload[1:]
		case sideband.ProgressMessage:
		case sideband.ErrorMessage:
			return 0, &refusal{reason: string(payload[1:])}
		default:
			return 0, &refusal{reason: strings.TrimPrefix(string(payload), "ERR ")}
		}
	}
	n := copy(into, b.unread)
	b.unread = b.unread[n:]
	return n, nil
}
