package connect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coreclient "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/tools/portforward"
	"k8s.io/client-go/transport/spdy"
	"k8s.io/streaming/pkg/httpstream"

	"github.com/deltaset/deltaset/internal/web"
)

const podLabel, releaseLabel = "app.kubernetes.io/name=deltaset", "app.kubernetes.io/instance"

// Forward opens a port of loopback, any free one for 0, to the page of one of deltaset's pods, or of the one named.
// It lasts until ctx ends, or until ended gives why it broke.
func (o *Kube) Forward(ctx context.Context, podName string, port int) (address string, ended <-chan error, err error) {
	config, err := o.Config()
	if err != nil {
		return "", nil, err
	}
	core, err := coreclient.NewForConfig(config)
	if err != nil {
		return "", nil, err
	}
	pod, err := findPod(ctx, core, o.Namespaces.Own, podName)
	if err != nil {
		return "", nil, err
	}
	remotePort, err := pagePort(pod)
	if err != nil {
		return "", nil, err
	}
	target := core.RESTClient().Post().Namespace(pod.Namespace).Resource("pods").Name(pod.Name).
		SubResource("portforward").URL()
	transport, upgrader, err := spdy.RoundTripperFor(config)
	if err != nil {
		return "", nil, err
	}
	overWebSocket, err := portforward.NewSPDYOverWebsocketDialer(target, config)
	if err != nil {
		return "", nil, err
	}
	dialer := portforward.NewFallbackDialer(overWebSocket,
		spdy.NewDialer(upgrader, &http.Client{Transport: transport}, http.MethodPost, target), httpstream.IsUpgradeFailure)
	ready, failed, ports := make(chan struct{}), make(chan error, 1), []string{fmt.Sprint(port, ":", remotePort)}
	loopback := []string{"127.0.0.1"}
	forwarder, err := portforward.NewOnAddresses(dialer, loopback, ports, ctx.Done(), ready, io.Discard, io.Discard)
	if err != nil {
		return "", nil, err
	}
	go func() { failed <- forwarder.ForwardPorts() }()
	select {
	case <-ready:
		opened, _ := forwarder.GetPorts() // it fails only before it is ready
		return fmt.Sprint("127.0.0.1:", opened[0].Local), failed, nil
	case err := <-failed:
		return "", nil, fmt.Errorf("forwarding a port to the pod %s/%s, which takes the right to create pods/portforward: %w",
			pod.Namespace, pod.Name, cmp.Or(err, ctx.Err()))
	}
}

// findPod may return any of an installation, since each answers for all.
func findPod(ctx context.Context, core coreclient.CoreV1Interface, namespace, name string) (*corev1.Pod, error) {
	if name != "" {
		return core.Pods(namespace).Get(ctx, name, metav1.GetOptions{})
	}
	list, err := core.Pods(namespace).List(ctx, metav1.ListOptions{LabelSelector: podLabel})
	if err != nil {
		return nil, fmt.Errorf("looking for deltaset's pod: %w", err)
	}
	pods := slices.DeleteFunc(list.Items, func(pod corev1.Pod) bool {
		return pod.Status.Phase != corev1.PodRunning || pod.DeletionTimestamp != nil
	})
	if len(pods) == 0 {
		return nil, fmt.Errorf("no pod with the label %s is running in the namespace %s; give --namespace or --pod",
			podLabel, namespace)
	}
	for _, pod := range pods {
		if pod.Labels[releaseLabel] != pods[0].Labels[releaseLabel] {
			return nil, fmt.Errorf("the pods %s and %s are of two installations; choose one with --pod", pods[0].Name, pod.Name)
		}
	}
	return &pods[max(slices.IndexFunc(pods, isReady), 0)], nil
}

func isReady(pod corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
	})
}

// pagePort reads --web-listen as the chart gives it, in the environment, or from the arguments.
func pagePort(pod *corev1.Pod) (string, error) {
	listen := ":" + web.DefaultPort
	for _, container := range pod.Spec.Containers {
		for _, variable := range container.Env {
			if variable.Name == "DELTASET_WEB_LISTEN" {
				listen = cmp.Or(variable.Value, listen)
			}
		}
		line := strings.Join(slices.Concat(container.Command, container.Args), " ")
		words := strings.Fields(strings.ReplaceAll(line, "=", " "))
		if i := slices.Index(words, "--web-listen"); i >= 0 && i+1 < len(words) {
			listen = words[i+1]
		}
	}
	_, port, err := net.SplitHostPort(listen)
	if err != nil || port == "0" {
		return "", errors.New("the pod " + pod.Name + " serves no page on a fixed port; see its --web-listen")
	}
	return port, nil
}
