package fakegithub

import (
	"cmp"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/golang-jwt/jwt/v4"
)

// TokenUser is the login that Token and FineGrainedToken belong to.
const TokenUser = "token-user"

type caller int

const (
	anonymous caller = iota
	badToken         // or the App's JWT
	newToken         // not yet accepted
	person
	fineGrained
	installation
	suspendedInstallation
)

func (c caller) signedIn() bool { return c == person || c == fineGrained || c == installation }

func (c caller) limited() bool { return c == anonymous || c.signedIn() }

// An issuedToken is one of the installation's. With no end, it lasts for good.
type issuedToken struct{ start, end time.Time }

func credential(r *http.Request) string {
	if _, password, isBasic := r.BasicAuth(); isBasic {
		return password
	}
	_, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return token
}

func (s *Server) identify(r *http.Request) caller {
	token, now := credential(r), s.clock.Now()
	issued, known := s.tokens[token]
	switch {
	case token == "":
		return anonymous
	case token == s.token:
		return person
	case token == FineGrainedToken:
		return fineGrained
	case !known, !issued.end.IsZero() && !now.Before(issued.end):
		return badToken
	case now.Before(issued.start):
		return newToken
	}
	return either(s.suspended, suspendedInstallation, installation)
}

// visible returns the repository that is or was at an address, if the caller may read it.
func (s *Server) visible(at address, who caller) *repository {
	r := cmp.Or(s.repos[at.key()], s.moved[at.key()])
	if r == nil || !r.readableBy(who) {
		return nil
	}
	return r
}

func (r *repository) listedFor(who caller) bool {
	return !r.hidden && (!r.spec.Private || who.signedIn())
}

func (r *repository) readableBy(who caller) bool { return r.listedFor(who) && !r.spec.Unreadable }

// A key takes long to make, so all servers start with the same one.
var firstKey = sync.OnceValue(newKey)

func newKey() *rsa.PrivateKey {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		panic(err)
	}
	return key
}

func pemOf(key *rsa.PrivateKey) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})
}

// AppKey returns the App's private key as PEM.
func (s *Server) AppKey() []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	return pemOf(s.key())
}

// RotateKey replaces the App's key and returns the new one. Tokens already issued stay valid.
func (s *Server) RotateKey() []byte {
	key := newKey()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.key = func() *rsa.PrivateKey { return key }
	return pemOf(key)
}

// RevokeTokens makes every installation token issued so far answer 401.
func (s *Server) RevokeTokens() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.tokens)
}

func (s *Server) isApp(r *http.Request) bool {
	claims := jwt.MapClaims{}
	key := func(*jwt.Token) (any, error) { return &s.key().PublicKey, nil }
	_, err := jwt.ParseWithClaims(credential(r), claims, key, jwt.WithValidMethods([]string{"RS256"}))
	expires, _ := claims["exp"].(float64)
	shortLived := expires > 0 && int64(expires) <= time.Now().Add(10*time.Minute).Unix()
	return err == nil && fmt.Sprint(claims["iss"]) == strconv.Itoa(AppID) && shortLived
}
