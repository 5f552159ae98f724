//go:build linux

package vnet

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/netip"
	"time"
)

// Publish makes a port of the host's 127.0.0.1 appear on the guest's, until the result is closed.
func (p Port) Publish(port uint16) (io.Closer, error) {
	address := fmt.Sprintf("127.0.0.1:%d", port)
	listener, err := p.Guest().listen(address)
	if err != nil {
		return nil, err
	}
	go forward(listener, func(ctx context.Context) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "tcp4", address)
	})
	return listener, nil
}

// Float passes connections to a loopback address of the host on to the same port of an
// address on the switch, as coming from Operator, until the result is closed.
func (s Switch) Float(public netip.AddrPort, private netip.Addr) (io.Closer, error) {
	if !public.Addr().IsLoopback() {
		return nil, fmt.Errorf("the floating IP %s is not a loopback address", public.Addr())
	}
	listener, err := net.Listen("tcp4", public.String())
	if err != nil {
		return nil, err
	}
	go forward(listener, func(ctx context.Context) (net.Conn, error) {
		return s.Dial(ctx, Operator, netip.AddrPortFrom(private, public.Port()))
	})
	return listener, nil
}

func forward(listener net.Listener, dial func(context.Context) (net.Conn, error)) {
	for {
		near, err := listener.Accept()
		if err != nil {
			return
		}
		go func() {
			defer near.Close()
			ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
			defer cancel()
			far, err := dial(ctx)
			if err != nil {
				return
			}
			defer far.Close()
			go pour(far, near)
			pour(near, far)
		}()
	}
}

// pour copies until either side ends, which is all that the other needs to know.
func pour(to, from net.Conn) {
	_, _ = io.Copy(to, from)
	if tcp, ok := to.(*net.TCPConn); ok {
		_ = tcp.CloseWrite()
	}
}
