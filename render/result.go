package render

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
)

// maxApplicationBytes keeps a record within NATS' default payload, and an Application within etcd's.
const maxApplicationBytes = 900 << 10

// A result is a row at the top, with what it rendered to. There is one for each Application, so it holds little.
type result struct {
	key string
	// row is nil once a row of a matrix has rendered. It can be joined again from outer and inner.
	row, outer, inner *row
	template          *argo.Application

	name desired.Key
	// application is nil once it has been stored.
	application []byte
	fingerprint fingerprint
	project     string
	destination argo.Destination
	rollout     *desired.Rollout
	renderErr   error
}

// A fingerprint stands for an encoded Application. Zero is none.
type fingerprint [16]byte

func fingerprintOf(application []byte) (f fingerprint) {
	if len(application) > 0 {
		sum := sha256.Sum256(application)
		copy(f[:], sum[:])
	}
	return f
}

func (res *result) isRendered() bool { return res.fingerprint != fingerprint{} }

func (res *result) dropJoinedRow() {
	if r := res.row; r.outer != nil {
		res.row, res.outer, res.inner = nil, r.outer, r.inner
	}
}

// asRow returns the row, which may lack its parameters if it has rendered.
func (res *result) asRow() *row {
	if res.row != nil {
		return res.row
	}
	joined := placed(res.outer, res.inner)
	joined.params, joined.waiting = nil, res.outer.waiting || res.inner.waiting
	return joined
}

func (res *result) withParams(goTemplate bool) *row {
	if res.row != nil {
		return res.row
	}
	joined := placed(res.outer, res.inner)
	_ = joined.joinParams(goTemplate) // it succeeded before
	return joined
}

func (e *Evaluator) render(res *result) error {
	app, err := e.application(res.template, res.row)
	if err != nil {
		return err
	}
	res.name = desired.Key{Target: app.Metadata.Annotations[argo.TargetAnnotation], Name: app.Metadata.Name}
	res.project, res.destination = app.Spec.Project, app.Spec.Destination
	app.Spec = app.Spec.Normalized()
	res.rollout = e.prepareRollout(&app)
	encoded, err := json.Marshal(app)
	if err == nil && len(encoded) > maxApplicationBytes {
		err = fmt.Errorf("%s is %d KiB, over the limit of %d KiB; move its values into the repository",
			res.name, len(encoded)>>10, maxApplicationBytes>>10)
	}
	if err != nil {
		return argo.FieldError{Field: "spec.template", Message: err.Error()}
	}
	res.application, res.fingerprint = encoded, fingerprintOf(encoded)
	return nil
}
