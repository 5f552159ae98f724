"""Answers the two requests that Magnum's stock driver sends to an etcd discovery service."""

import json
import os
from wsgiref.types import StartResponse, WSGIEnvironment


def application(request: WSGIEnvironment, respond: StartResponse) -> list[bytes]:
    path = request["PATH_INFO"]
    if path == "/new":
        size = request["QUERY_STRING"].removeprefix("size=")
        body = f"http://{request['HTTP_HOST']}/{size}-{os.urandom(8).hex()}"
    else:
        body = json.dumps({"node": {"value": path[1:].split("-")[0]}})
    respond("200 OK", [("Content-Type", "text/plain")])
    return [body.encode()]
