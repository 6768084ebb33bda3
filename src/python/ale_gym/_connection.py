"""Calls to an evaluator, in the Connect protocol over one kept-alive connection."""

from __future__ import annotations

import http.client
import json
import os
import time
from typing import Any
from urllib.parse import urlsplit

_ENV_METHODS = {"CreateEnv", "GetSpec", "Reset", "Step", "StartEvalSession"}
_PASSING = {"evaluator-unreachable", "shutting-down", "rate-limit"}
# Longer than an evaluator lets one reset or step take.
_TIMEOUT_SECONDS = 120
_RETRY_SECONDS = 60
_PAUSE_SECONDS = 0.25


class EvaluatorError(Exception):
    """A refusal or failure of the evaluator. `code` is its kebab-case cause, such as `bad-env-config`."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return f"{self.message} [{self.code}]"


def _plain(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"A {type(value).__name__} cannot be sent to the evaluator.")


def to_json(message: Any) -> bytes:
    return json.dumps(message, default=_plain, allow_nan=False).encode()


class Connection:
    """Takes one call at a time."""

    def __init__(self, url: str, token: str | None) -> None:
        address = urlsplit(url if "://" in url else f"http://{url}")
        if address.scheme not in ("http", "https") or not address.hostname:
            raise ValueError(f"{url!r} is not an evaluator's address, such as http://127.0.0.1:50051.")
        kind = http.client.HTTPSConnection if address.scheme == "https" else http.client.HTTPConnection
        self._http = kind(address.netloc, timeout=_TIMEOUT_SECONDS)
        self._url, self._prefix = url, address.path.rstrip("/")
        self._token = (token or os.environ.get("BENCHWRIGHT_TOKEN", "")).strip()
        self._was_reached = False
        self.last_call_was_repeated = False

    def call(self, method: str, request: dict[str, Any], *, retry: bool = True) -> dict[str, Any]:
        reply: dict[str, Any] = json.loads(self._repeat(method, to_json(request), "application/json", retry))
        return reply

    def call_binary(self, method: str, request: bytes) -> bytes:
        """The request and the reply are protobuf."""
        return self._repeat(method, request, "application/proto", True)

    def close(self) -> None:
        self._http.close()

    def _repeat(self, method: str, body: bytes, encoding: str, retry: bool) -> bytes:
        """Repeats the call, for up to a minute, while an evaluator that was once reached gives no answer."""
        deadline = None
        while True:
            self.last_call_was_repeated = deadline is not None
            try:
                return self._send(method, body, encoding)
            except EvaluatorError as error:
                if not (retry and self._was_reached and error.code in _PASSING):
                    raise
                if deadline is None:
                    deadline = time.monotonic() + _RETRY_SECONDS
                elif time.monotonic() > deadline:
                    raise
                else:
                    time.sleep(_PAUSE_SECONDS)

    def _send(self, method: str, body: bytes, encoding: str) -> bytes:
        path = f"{self._prefix}/ale.v1.{'AleEnv' if method in _ENV_METHODS else 'Evaluator'}/{method}"
        headers = {"content-type": encoding, "connect-protocol-version": "1"}
        if self._token:
            headers["authorization"] = f"Bearer {self._token}"
        try:
            if self._http.sock is None:
                self._http.connect()
                self._was_reached = True
            self._http.request("POST", path, body, headers)
            response = self._http.getresponse()
            text = response.read()
        except BaseException as error:
            # Even after Ctrl-C, or the late reply would pass for that of the next call.
            self._http.close()
            if not isinstance(error, (OSError, http.client.HTTPException)):
                raise
            raise EvaluatorError("evaluator-unreachable", f"Cannot reach {self._url}: {error}.") from None
        if response.status == 200 and response.getheader("content-type", "").startswith(encoding):
            return text
        raise self._refusal(response, text)

    def _refusal(self, response: http.client.HTTPResponse, text: bytes) -> EvaluatorError:
        code = response.getheader("benchwright-code")
        if code is None and response.status in (502, 503, 504):
            return EvaluatorError("evaluator-unreachable", f"{self._url} answered with status {response.status}.")
        try:
            reply: dict[str, Any] = dict(json.loads(text))
        except (ValueError, TypeError):
            message = f"{self._url} answered with status {response.status}, and not as an evaluator."
            return EvaluatorError("bad-reply", f"{message} {text[:200]!r}")
        if code == "unauthenticated" and not self._token:
            return EvaluatorError(code, f"{self._url} needs a token. Pass token=, or set BENCHWRIGHT_TOKEN.")
        return EvaluatorError(code or str(reply.get("code")).replace("_", "-"), reply.get("message", ""))
