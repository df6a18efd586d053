package fakegithub

import (
	"encoding/json"
	"fmt"
	"net/http"
)

// servePlugin is a generator plugin that returns its input parameter "rows".
func servePlugin(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Authorization") != "Bearer "+PluginToken {
		writeError(w, http.StatusForbidden)
		return
	}
	var request struct {
		Input struct {
			Parameters struct{ Rows json.RawMessage }
		}
	}
	if json.NewDecoder(r.Body).Decode(&request) != nil {
		writeError(w, http.StatusBadRequest)
		return
	}
	writeJSON(w, http.StatusOK, fmt.Appendf(nil, `{"output":{"parameters":%s}}`, encode(request.Input.Parameters.Rows)))
}
