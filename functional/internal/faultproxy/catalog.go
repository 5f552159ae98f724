package faultproxy

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"
	"strconv"
)

// Endpoint is one address in Keystone's catalog.
type Endpoint struct {
	Region    string `json:"region_id"`
	Interface string `json:"interface"`
	URL       string `json:"url"`
}

type service struct {
	Type      string     `json:"type"`
	Name      string     `json:"name"`
	Endpoints []Endpoint `json:"endpoints"`
}

func (p *Proxy) rewriteCatalog(resp *http.Response) error {
	var answer map[string]map[string]json.RawMessage
	if err := errors.Join(json.NewDecoder(resp.Body).Decode(&answer), resp.Body.Close()); err != nil {
		return err
	}
	if raw, ok := answer["token"]["catalog"]; ok {
		var catalog []service
		err := json.Unmarshal(raw, &catalog)
		if err != nil {
			return err
		}
		catalog = slices.DeleteFunc(catalog, func(s service) bool { return slices.Contains(p.opts.Hide, s.Type) })
		for i := range catalog {
			if catalog[i].Endpoints, err = p.reroute(catalog[i]); err != nil {
				return err
			}
		}
		if answer["token"]["catalog"], err = json.Marshal(catalog); err != nil {
			return err
		}
	}
	body, err := json.Marshal(answer)
	resp.Body = io.NopCloser(bytes.NewReader(body))
	resp.Header.Set("Content-Length", strconv.Itoa(len(body)))
	return err
}

func (p *Proxy) reroute(s service) (endpoints []Endpoint, err error) {
	for _, e := range s.Endpoints {
		if p.opts.Endpoints == nil {
			endpoints = append(endpoints, e)
		} else {
			endpoints = append(endpoints, p.opts.Endpoints(s.Type, e)...)
		}
	}
	for i, e := range endpoints {
		if endpoints[i].URL, err = p.addRoute(s.Type, e); err != nil {
			return nil, err
		}
	}
	return endpoints, nil
}
