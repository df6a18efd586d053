package fakegithub

import (
	"net/http"
	"strings"
)

func (s *Server) routes() *http.ServeMux {
	mux := http.NewServeMux()
	for pattern, h := range s.handlers() {
		mux.HandleFunc(pattern, s.adapt(coreResource, withQuota(h)))
	}
	return mux
}

func (s *Server) handlers() map[string]handler {
	const repo = "/repos/{owner}/{repo}"
	return map[string]handler{
		"/":                                      func(*call) answer { return failure(http.StatusNotFound) },
		"POST /app-manifests/{code}/conversions": s.convertManifest,

		"GET /app":               s.asApp(s.getApp),
		"GET /app/installations": s.asApp(s.listInstallations),
		"POST /app/installations/{id}/access_tokens": s.asApp(s.createToken),
		"GET /orgs/{owner}/installation":             s.asApp(s.getInstallation),
		"GET /users/{owner}/installation":            s.asApp(s.getInstallation),
		"GET /app/hook/config":                       s.asApp(s.getHookConfig),
		"GET /app/hook/deliveries":                   s.asApp(s.listAttempts),
		"POST /app/hook/deliveries/{id}/attempts":    s.asApp(s.redeliver),

		"GET /user":               withToken(getUser),
		"GET /orgs/{owner}/repos": withToken(s.listRepos),

		"GET " + repo:                               s.inRepo(s.getRepo),
		"GET " + repo + "/branches":                 s.inRepo(listBranches),
		"GET " + repo + "/branches/{branch...}":     s.inRepo(getBranch),
		"GET " + repo + "/contents":                 s.inRepo(getContents),
		"GET " + repo + "/contents/{path...}":       s.inRepo(getContents),
		"GET " + repo + "/commits/{ref}/check-runs": s.inRepo(listCheckRuns),
		"GET " + repo + "/commits/{ref}/status":     s.inRepo(getCombinedStatus),
		"GET " + repo + "/pulls":                    s.inRepo(s.listPulls),
		"POST " + repo + "/pulls":                   s.inRepo(s.createPull),
		"PATCH " + repo + "/issues/comments/{id}":   s.inRepo(s.editComment),

		"GET " + repo + "/pulls/{number}":            s.inPull(s.getPull),
		"GET " + repo + "/pulls/{number}/files":      s.inPull(listPullFiles),
		"GET " + repo + "/issues/{number}/comments":  s.inPull(s.listComments),
		"POST " + repo + "/issues/{number}/comments": s.inPull(s.createComment),
	}
}

var (
	badCredentials = answer{http.StatusUnauthorized, message{"Bad credentials"}}
	suspension     = answer{http.StatusForbidden, message{"This installation has been suspended"}}
)

func withQuota(next handler) handler {
	return func(c *call) answer {
		if c.quota.spent() {
			return c.refuse(quotaSpent)
		}
		return next(c)
	}
}

func (s *Server) asApp(next handler) handler {
	return func(c *call) answer {
		if !s.isApp(c.Request) {
			return answer{http.StatusUnauthorized, message{"A JSON web token could not be decoded"}}
		}
		return next(c)
	}
}

// withToken lets a caller with no token read, as GitHub does.
func withToken(next handler) handler {
	return func(c *call) answer {
		switch {
		case c.who == badToken, c.who == anonymous && c.Method != http.MethodGet:
			return badCredentials
		case c.who == newToken:
			return c.refuse(badCredentials)
		case c.who == suspendedInstallation:
			return suspension
		}
		return next(c)
	}
}

func (s *Server) inRepo(next handler) handler {
	return withToken(func(c *call) answer {
		at := c.address()
		c.repo = s.visible(at, c.who)
		if c.repo == nil {
			return failure(http.StatusNotFound)
		}
		if c.repo.key() != at.key() {
			moved := *c.URL
			moved.Path = strings.Replace(moved.Path, "/repos/"+at.fullName(), "/repos/"+c.repo.fullName(), 1)
			c.header.Set("Location", s.apiRoot(c.repo.host)+moved.RequestURI())
			return failure(redirectStatus(c.Request))
		}
		return next(c)
	})
}

func (s *Server) inPull(next handler) handler {
	return s.inRepo(func(c *call) answer {
		c.pull = c.repo.pulls[c.pathInt("number")]
		if c.pull == nil || c.repo.spec.PullsOff {
			return failure(http.StatusNotFound)
		}
		return next(c)
	})
}

// redirectStatus keeps the method of a write.
func redirectStatus(r *http.Request) int {
	return either(r.Method == http.MethodGet, http.StatusMovedPermanently, http.StatusTemporaryRedirect)
}
