package standin

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"time"

	"github.com/stoker-k8s/stoker/fragments"
)

// patience is how long a node repeats a call. stoker lets masters read the keys only after the submit.
const patience = 3 * time.Minute

// client calls URLs from user data, and so only this host.
var client = &http.Client{
	Timeout: time.Minute,
	Transport: &http.Transport{
		DisableKeepAlives: true,
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			if target, err := netip.ParseAddrPort(address); err != nil || !target.Addr().IsLoopback() {
				return nil, fmt.Errorf("the lab does not contact %s", address)
			}
			return new(net.Dialer).DialContext(ctx, network, address)
		},
	},
}

type signal struct {
	ID     string `json:"id"`
	Status string `json:"status"`
	Reason string `json:"reason"`
}

// play does what a booting node does towards the cloud, and returns what it said.
func play(ctx context.Context, values Values) (signal, error) {
	name := values[fragments.NodeName]
	rule := ruleFor(name)
	for ; rule.Silent; rule = ruleFor(name) {
		if err := sleep(ctx, time.Second); err != nil {
			return signal{}, err
		}
	}
	if url := values[fragments.KeysURL]; url != "" && rule.Step == "" {
		if err := call(ctx, http.MethodGet, url, values[fragments.KeysToken], nil); err != nil {
			rule = Rule{Step: "fetch-keys", Log: err.Error()}
		}
	}

	result := signal{ID: name, Status: "SUCCESS", Reason: "joined"}
	if rule.Step != "" {
		result.Status, result.Reason = "FAILURE", fmt.Sprintf("%s: step %s: %s", name, rule.Step, rule.Log)
	}
	if values[fragments.SignalURL] == "" {
		return result, nil
	}
	body, err := json.Marshal(result)
	if err != nil {
		return result, err
	}
	return result, call(ctx, http.MethodPost, values[fragments.SignalURL], values[fragments.SignalToken], body)
}

// call repeats a request until it succeeds, or patience runs out.
func call(ctx context.Context, method, url, token string, body []byte) error {
	for deadline := time.Now().Add(patience); ; {
		err := callOnce(ctx, method, url, token, body)
		if err == nil || time.Now().After(deadline) || sleep(ctx, 2*time.Second) != nil {
			return err
		}
	}
}

func callOnce(ctx context.Context, method, url, token string, body []byte) error {
	request, err := http.NewRequestWithContext(ctx, method, url, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("X-Auth-Token", token)
	if body == nil {
		request.Header.Set("Accept", "text/plain")
	} else {
		request.Header.Set("Content-Type", "application/json")
	}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	switch {
	case err != nil:
		return err
	case response.StatusCode >= http.StatusMultipleChoices:
		return fmt.Errorf("%s %s: %s", method, url, response.Status)
	case body == nil && !bytes.Contains(answer, []byte("PRIVATE KEY")):
		return fmt.Errorf("%s %s: the answer holds no key", method, url)
	}
	return nil
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
