package demo

import (
	"context"
	_ "embed"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/deltaset/deltaset/internal/clock"
	"github.com/deltaset/deltaset/internal/command/running"
	"github.com/deltaset/deltaset/internal/source/github/fakegithub"
)

//go:embed busy.yaml
var busySets string

// pace stays within the stand-in's hourly quota.
const pace, mostPulls = 1500 * time.Millisecond, 4

var (
	services = strings.Fields(`accounts address alerts analytics audit basket billing catalog checkout coupons delivery
		docs email exports feed fraud gateway images inventory invoices ledger login loyalty maps messages offers orders
		payments pricing profile refunds reports reviews search shipping stock support tax tracking wishlist`)
	addOns = strings.Fields("backups certificates dns ingress logging metrics policies secrets tracing")
	titles = []string{"Retry failed requests", "Speed up the start", "Add a health check", "Update the dependencies"}
)

func addOnFile(name string) string { return "add-ons/" + name + "/config.yaml" }

func (d *demo) populateBusy() {
	branches := map[string]fakegithub.Files{"main": {"deploy/app.yaml": "kind: Deployment"}}
	for _, name := range services {
		pulls := map[int]fakegithub.Pull{}
		for range 1 + rand.N(mostPulls-1) {
			pulls[d.nextNumber(name)] = somePull()
		}
		d.github.Set("acme/"+name, fakegithub.Repo{Branches: branches, Pulls: pulls})
	}
	files := fakegithub.Files{}
	for _, name := range addOns {
		files[addOnFile(name)] = "version: 1.0.0"
	}
	d.github.Set("acme/fleet", fakegithub.Repo{Branches: map[string]fakegithub.Files{"main": files}})
}

func (d *demo) nextNumber(service string) int {
	d.numbers[service] += 1 + rand.N(9)
	return d.numbers[service]
}

func somePull() fakegithub.Pull { return fakegithub.Pull{Title: anyOf(titles), Draft: rand.N(7) == 0} }

func anyOf[T any](items []T) T { return items[rand.N(len(items))] }

// keepBusy begins by dropping an add-on of a protected set, so that the page has a hold to show.
func (d *demo) keepBusy(ctx context.Context) error {
	if _, err := d.await(ctx, len(services)); err != nil {
		return err
	}
	running.ShowPage(d.out, d.page)
	fmt.Fprintln(d.out, "The commands reach it too, as in: deltaset status --web-url", d.page)
	for step := 0; clock.Sleep(ctx, nil, pace); step++ {
		d.github.ResetRequests()
		service := anyOf(services)
		repo, edit := "acme/"+service, func(r *fakegithub.Repo) { d.changePulls(service, r.Pulls) }
		if step == 2 {
			repo, edit = "acme/fleet", func(r *fakegithub.Repo) { delete(r.Branches["main"], addOnFile(addOns[0])) }
		} else if step%10 == 9 {
			repo, edit = "acme/fleet", func(r *fakegithub.Repo) {
				r.Branches["main"][addOnFile(anyOf(addOns[1:]))] = fmt.Sprintf("version: 1.%d.0", step/10+1)
			}
		}
		if err := d.deliver(ctx, d.github.Edit(repo, edit)); err != nil && ctx.Err() == nil {
			return err
		}
	}
	return nil
}

// changePulls opens a pull request, closes one, or moves one on.
func (d *demo) changePulls(service string, pulls map[int]fakegithub.Pull) {
	open, choice := slices.Collect(maps.Keys(pulls)), rand.N(3)
	switch {
	case len(open) < 2 || choice == 0 && len(open) < mostPulls:
		pulls[d.nextNumber(service)] = somePull()
	case choice == 1:
		delete(pulls, slices.Min(open))
	default:
		number := anyOf(open)
		pull := pulls[number]
		pull.Rev, pull.Draft = pull.Rev+1, false
		pulls[number] = pull
	}
}
