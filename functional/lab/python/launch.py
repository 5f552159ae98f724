"""Runs one lab process: launch.py NAME [ARGUMENT...].

NAME is a key of WSGI below, or a console script of an OpenStack package.
Imports are late, because eventlet must patch the standard library first.
"""

import importlib
import importlib.metadata
import os
import sys
from collections.abc import Callable
from typing import Any

import loopback_only
import tuning

LAB_DIR = os.environ["LAB_DIR"]


def made_by(module: str, function: str) -> Callable[[], Any]:
    return lambda: getattr(importlib.import_module(module), function)()


def barbican() -> Any:
    """Barbican's own entry point has /etc/barbican built in."""
    from oslo_config import cfg
    from paste import deploy

    cfg.CONF([], project="barbican")  # the token middleware reads the global options
    return deploy.loadapp(f"config:{LAB_DIR}/dist/usr/share/barbican-common/barbican-api-paste.ini")


def octavia() -> Any:
    from octavia.api import app

    import lab_ovn

    lab_ovn.install()
    return app.setup_app()


WSGI: dict[str, tuple[str, Callable[[], Any]]] = {
    "keystone": ("KEYSTONE_PORT", made_by("keystone.server.wsgi", "initialize_public_application")),
    "placement": ("PLACEMENT_PORT", made_by("placement.wsgi", "init_application")),
    "octavia-api": ("OCTAVIA_PORT", octavia),
    "barbican": ("BARBICAN_PORT", barbican),
    "magnum-api": ("MAGNUM_PORT", made_by("magnum.api.app", "build_wsgi_app")),
    "magnum-discovery": ("DISCOVERY_PORT", lambda: importlib.import_module("discovery").application),
}


def serve(application: Any, port: int, threads: bool) -> None:
    import socketserver
    from wsgiref import simple_server

    class Server(simple_server.WSGIServer):
        request_queue_size = 256

    class ThreadedServer(socketserver.ThreadingMixIn, Server):
        daemon_threads = True

    # wsgiref would copy the whole process environment into each request.
    simple_server.ServerHandler.os_environ = {}
    simple_server.make_server("127.0.0.1", port, application, ThreadedServer if threads else Server).serve_forever()


def console_script(name: str) -> Any:
    project = name.split("-")[0]
    package = f"openstack-{project}" if project in ("heat", "placement") else project
    return importlib.metadata.distribution(package).entry_points.select(group="console_scripts")[name].load()


def main() -> None:
    del sys.argv[0]
    name = sys.argv[0]
    loopback_only.enforce(name, f"{LAB_DIR}/log/refused.log")
    tuning.collect_garbage_less_often()
    if name in WSGI:
        port, make = WSGI[name]
        # Keystone keeps the caller's token on an object that all requests share, so threads would swap callers.
        serve(make(), int(os.environ[port]), threads=name != "keystone")
    else:
        run = console_script(name)
        if name == "neutron-server":
            tuning.load_relations_by_key()
        sys.exit(run())


if __name__ == "__main__":
    main()
