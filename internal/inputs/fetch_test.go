package inputs

import (
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

var tokenRef = Ref{KindSecret, "argocd", "token"}

func TestReadersOfOneSecretShareOneFetch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, answer, fetches := storeOf(t), make(chan struct{}), atomic.Int32{}
		s.PutName(tokenRef)
		s.FetchWith(func(Ref) (*unstructured.Unstructured, error) {
			fetches.Add(1)
			<-answer
			return object(t, secret("token", "", "key: one")), nil
		})
		var readers sync.WaitGroup
		for range 10 {
			readers.Go(func() {
				value, err := s.Resolve("$token:key")
				assert.NoError(t, err)
				assert.Equal(t, "one", value)
			})
		}
		synctest.Wait()
		require.Empty(t, s.Registry().Clusters, "the store is not locked meanwhile")
		require.Nil(t, s.Secret("argocd", "token"))
		close(answer)
		readers.Wait()
		require.EqualValues(t, 1, fetches.Load())
	})
}

func TestAChangeDuringAFetchIsAnnouncedAndWins(t *testing.T) {
	for want, change := range map[string]func(*Store){
		"put":     func(s *Store) { put(t, s, secret("token", "", "key: put")) },
		"fetched": func(s *Store) { s.PutName(tokenRef) },
		"":        func(s *Store) { s.Delete(tokenRef) },
	} {
		s, heard, value := storeOf(t), 0, "outdated"
		s.PutName(tokenRef)
		s.Subscribe(func(Change) { heard++ })
		s.FetchWith(func(Ref) (*unstructured.Unstructured, error) {
			read := object(t, secret("token", "", "key: "+value))
			if value == "outdated" {
				value = "fetched"
				change(s)
			}
			return read, nil
		})
		_, err := s.FetchSecret("argocd", "token")
		require.NoError(t, err)
		require.Equal(t, 1, heard, want)
		data, err := s.FetchSecret("argocd", "token")
		require.NoError(t, err)
		require.Equal(t, want, data.Value("key"))
	}
}

func TestAFetchHidesNoNewCluster(t *testing.T) {
	s, cluster := storeOf(t), secret("token", "cluster", "name: east")
	s.PutName(tokenRef)
	s.FetchWith(func(Ref) (*unstructured.Unstructured, error) { return object(t, cluster), nil })
	require.Empty(t, s.Registry().Clusters)
	_, err := s.FetchSecret("argocd", "token")
	require.NoError(t, err)
	require.Len(t, put(t, s, cluster).Registry().Clusters, 1)
}

func TestAReferenceThatCannotBeFetchedIsNotAMissingKey(t *testing.T) {
	s, failure := storeOf(t), errors.New("no answer")
	s.PutName(tokenRef)
	s.FetchWith(func(Ref) (*unstructured.Unstructured, error) { return nil, failure })
	_, err := s.Resolve("$token:key")
	require.ErrorIs(t, err, failure)
}
