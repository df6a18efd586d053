package k8s

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/rs/zerolog"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coordination "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/client-go/tools/leaderelection"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
)

// leases counts the Leases that this process holds.
type leases struct {
	mu   sync.Mutex
	held int
}

// Lead runs work whenever this process holds a Lease, until ctx ends. A Lease does not fence:
// work gets a function that checks, past any cache, that it is still the holder.
func (c *Cluster) Lead(
	ctx context.Context, name string, duration time.Duration,
	work func(ctx context.Context, confirm func(context.Context) error),
) error {
	client, err := coordination.NewForConfig(c.config)
	if err != nil {
		return err
	}
	host, _ := os.Hostname()
	identity := host + "_" + rand.Text()
	confirm := func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, duration)
		defer cancel()
		lease, err := client.Leases(c.namespaces.Own).Get(ctx, name, metav1.GetOptions{})
		if err == nil && (lease.Spec.HolderIdentity == nil || *lease.Spec.HolderIdentity != identity) {
			err = fmt.Errorf("another process holds the Lease %s", name)
		}
		return err
	}
	for ctx.Err() == nil {
		lock := &spreadingLock{leases: &c.leases, pause: duration / 2, log: c.log, Interface: &resourcelock.LeaseLock{
			LeaseMeta: metav1.ObjectMeta{Namespace: c.namespaces.Own, Name: name}, Client: client,
			LockConfig: resourcelock.ResourceLockConfig{Identity: identity},
		}}
		done := make(chan struct{})
		elector, err := leaderelection.NewLeaderElector(leaderelection.LeaderElectionConfig{
			Lock: lock, ReleaseOnCancel: true,
			LeaseDuration: duration, RenewDeadline: duration * 2 / 3, RetryPeriod: duration / 8,
			Callbacks: leaderelection.LeaderCallbacks{
				OnStartedLeading: func(ctx context.Context) { defer close(done); work(ctx, confirm) },
				OnStoppedLeading: func() {},
			},
		})
		if err != nil {
			return err
		}
		elector.Run(ctx)
		if lock.taken {
			<-done
			c.leases.mu.Lock()
			c.leases.held--
			c.leases.mu.Unlock()
		}
	}
	return nil
}

// A spreadingLock leaves a free Lease for a pause for each one that the process holds, so shards spread over workers.
type spreadingLock struct {
	resourcelock.Interface
	leases *leases
	pause  time.Duration
	log    zerolog.Logger

	taken             bool
	firstTry, lastTry time.Time
}

var errOthersFirst = errors.New("leaving the Lease to a less busy process for now")

func (l *spreadingLock) Get(ctx context.Context) (*resourcelock.LeaderElectionRecord, []byte, error) {
	record, raw, err := l.Interface.Get(ctx)
	if apierrors.IsForbidden(err) {
		l.log.Error().Err(err).Msg("cannot read a Lease; grant get, create and update on leases")
	}
	return record, raw, err
}

func (l *spreadingLock) Create(ctx context.Context, record resourcelock.LeaderElectionRecord) error {
	return l.take(func() error { return l.Interface.Create(ctx, record) })
}

func (l *spreadingLock) Update(ctx context.Context, record resourcelock.LeaderElectionRecord) error {
	return l.take(func() error { return l.Interface.Update(ctx, record) })
}

func (l *spreadingLock) take(write func() error) error {
	if l.taken {
		return write()
	}
	l.leases.mu.Lock()
	defer l.leases.mu.Unlock()
	if time.Since(l.lastTry) > 2*l.pause {
		l.firstTry = time.Now() // somebody else has held it in between
	}
	l.lastTry = time.Now()
	if time.Since(l.firstTry) < time.Duration(min(l.leases.held, 4))*l.pause {
		return errOthersFirst
	}
	err := write()
	if err == nil {
		l.taken = true
		l.leases.held++
	}
	return err
}
