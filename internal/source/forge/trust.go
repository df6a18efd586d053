package forge

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/deltaset/deltaset/internal/fact"
)

// authorities returns the PEM text of a caRef.
func (p *Pool) authorities(access fact.Access) (string, error) {
	if access.CAMap == "" && access.CAKey == "" {
		return "", nil
	}
	data, err := p.inputs.FetchConfigMapIn(access.Namespace, access.CAMap)
	if err == nil && data.Value(access.CAKey) == "" {
		err = fmt.Errorf("caRef: there is no ConfigMap %s/%s with the key %q; create it",
			access.Namespace, access.CAMap, access.CAKey)
	}
	return data.Value(access.CAKey), err
}

func trusting(base *http.Transport, cred credential) (*http.Transport, error) {
	if !cred.insecure && cred.authorities == "" {
		return base, nil
	}
	network := base.Clone()
	config := cmp.Or(network.TLSClientConfig, &tls.Config{})
	network.TLSClientConfig, config.InsecureSkipVerify = config, cred.insecure
	if cred.insecure {
		return network, nil
	}
	if config.RootCAs == nil {
		system, _ := x509.SystemCertPool() // a machine with none still has those of the caRef
		config.RootCAs = cmp.Or(system, x509.NewCertPool())
	}
	config.RootCAs = config.RootCAs.Clone()
	if !config.RootCAs.AppendCertsFromPEM([]byte(strings.TrimSpace(cred.authorities))) {
		return nil, errors.New("there is no certificate; give them as PEM")
	}
	return network, nil
}
