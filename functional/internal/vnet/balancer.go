//go:build linux

package vnet

import (
	_ "embed"
	"net/netip"
	"os/exec"
	"strings"
	"text/template"
)

// Listener is a TCP port of a load balancer.
type Listener struct {
	Port    uint16
	Members []netip.AddrPort
	Monitor *Monitor
}

// Monitor is an Octavia health monitor. Its times are in seconds.
type Monitor struct {
	Type    string `json:"type"`
	Path    string `json:"url_path"`
	Delay   int    `json:"delay"`
	Timeout int    `json:"timeout"`
	Rise    int    `json:"max_retries"`
	Fall    int    `json:"max_retries_down"`
}

var (
	//go:embed haproxy.cfg.tmpl
	haproxyText   string
	haproxyConfig = template.Must(template.New("").Parse(haproxyText))
)

// Balance runs HAProxy behind the port. An earlier one finishes its connections and leaves.
func (p Port) Balance(listeners []Listener) error {
	var config strings.Builder
	if err := haproxyConfig.Execute(&config, listeners); err != nil {
		return err
	}
	earlier, err := exec.Command("ip", "netns", "pids", p.Guest().fullName()).Output()
	if err != nil {
		return err
	}
	command := []string{"haproxy", "-D", "-f", "/dev/stdin"}
	if pids := strings.Fields(string(earlier)); len(pids) > 0 {
		command = append(append(command, "-sf"), pids...)
	}
	return p.Guest().run(config.String(), command...)
}
