"""One long-lived aml child process, spoken to over MCP on its standard input and output."""

from __future__ import annotations

import contextlib
import itertools
import json
import logging
import os
import queue
import shutil
import subprocess
import threading
import time
from collections import deque
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path
from typing import Any

logger = logging.getLogger(__name__)

COMMAND_FILE = Path(__file__).with_name("aml.json")
PROTOCOL_VERSION = "2025-06-18"
# A child that ends is started again, but a broken one not for every call.
RESTART_SECONDS = 10.0
EXIT_SECONDS = 3.0


class AmlError(Exception):
    """Says what failed and what to do about it."""


@dataclass(frozen=True)
class Command:
    """How to start `aml mcp`."""

    words: tuple[str, ...]
    variables: tuple[tuple[str, str], ...] = ()


def find_command() -> Command:
    """The aml that installed this provider, or else the one on the PATH."""
    reason = "it is not on the PATH"
    try:
        saved = json.loads(COMMAND_FILE.read_text(encoding="utf-8-sig"))
        words = (saved["command"], *saved["args"])
        missing = [path for path in words[:2] if not Path(path).exists()]
        variables = tuple(saved.get("env", {}).items())
        if not missing:
            return Command(words, variables)
        if found := shutil.which("aml"):
            return Command((found, *words[2:]), variables)
        reason = f"{missing[0]} no longer exists"
    except FileNotFoundError:
        if found := shutil.which("aml"):
            return Command((found, "mcp"))
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        reason = f"{COMMAND_FILE} is unreadable ({error})"
    raise AmlError(f"aml cannot be started: {reason}. Install aml, then run: aml install hermes")


class Child:
    """A running aml. Threads do the reading and the writing, so no caller can be held up by a pipe."""

    def __init__(self, command: Command, hermes_home: str, folder: str) -> None:
        self.started_at = time.monotonic()
        self.failure: str | None = None
        self._ids = itertools.count(1)
        self._lock = threading.Lock()
        self._waiting: dict[int, Future[str]] = {}
        self._outbox: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._complaints: deque[str] = deque(maxlen=20)
        try:
            self._process = subprocess.Popen(
                [*command.words, "--hermes", "--project", folder],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env={**os.environ, **dict(command.variables), "HERMES_HOME": hermes_home},
                # Ctrl-C is for Hermes, which still has the session's end to report.
                start_new_session=True,
            )
        except OSError as error:
            raise AmlError(f"aml cannot be started: {error}. Run: aml install hermes") from error
        self._listener = threading.Thread(target=self._read_complaints, daemon=True)
        self._listener.start()
        for work in (self._write_requests, self._read_replies):
            threading.Thread(target=work, daemon=True).start()
        client = {"name": "hermes", "version": "1"}
        self.request("initialize", {"protocolVersion": PROTOCOL_VERSION, "capabilities": {}, "clientInfo": client})
        self._send({"method": "notifications/initialized"})

    def request(self, method: str, params: dict[str, Any]) -> Future[str]:
        reply: Future[str] = Future()
        with self._lock:
            if self.failure is not None:
                raise AmlError(self.failure)
            number = next(self._ids)
            self._waiting[number] = reply
        self._send({"id": number, "method": method, "params": params})
        return reply

    def close(self) -> None:
        """Ends its input. It finishes the calls that it has, even after Hermes has gone."""
        self._outbox.put(None)
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(EXIT_SECONDS)

    def _send(self, message: dict[str, Any]) -> None:
        self._outbox.put(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")

    def _write_requests(self) -> None:
        assert self._process.stdin
        # A broken pipe is reported by the thread that reads.
        with contextlib.suppress(OSError), self._process.stdin as pipe:
            while (line := self._outbox.get()) is not None:
                pipe.write(line)
                pipe.flush()

    def _read_complaints(self) -> None:
        assert self._process.stderr
        with self._process.stderr as pipe:
            for line in pipe:
                if text := line.decode(errors="replace").strip():
                    self._complaints.append(text)
                    logger.info("aml: %s", text)

    def _read_replies(self) -> None:
        assert self._process.stdout
        with self._process.stdout as pipe:
            for line in pipe:
                # A shell wrapper around aml may print lines of its own.
                with contextlib.suppress(ValueError, LookupError, TypeError):
                    self._settle(json.loads(line))
        status = self._process.wait()
        self._listener.join(1)
        self._outbox.put(None)
        said = next((text for text in self._complaints if "Error" in text or text.startswith("aml:")), "no message")
        with self._lock:
            self.failure = f"aml ended with status {status} ({said}). To find the cause: aml doctor"
            unanswered, self._waiting = self._waiting, {}
        for reply in unanswered.values():
            reply.set_exception(AmlError(self.failure))

    def _settle(self, message: dict[str, Any]) -> None:
        with self._lock:
            reply = self._waiting.pop(message["id"])
        result = message.get("result", {})
        text = "".join(block.get("text", "") for block in result.get("content", []))
        if "error" in message or result.get("isError"):
            reply.set_exception(AmlError(text or message["error"]["message"]))
        else:
            reply.set_result(text)


class Connection:
    """Shared by the providers of one process: a gateway makes one for each chat."""

    def __init__(self, hermes_home: str, folder: str) -> None:
        self._place = (hermes_home, folder)
        self._lock = threading.Lock()
        self._child: Child | None = None
        self._users = 0

    def send(self, tool: str, arguments: dict[str, Any]) -> Future[str]:
        with self._lock:
            child = self._child
            if child is None or (child.failure and time.monotonic() - child.started_at > RESTART_SECONDS):
                child = self._child = Child(find_command(), *self._place)
        return child.request("tools/call", {"name": tool, "arguments": arguments})

    def call(self, tool: str, arguments: dict[str, Any], seconds: float) -> str:
        try:
            return self.send(tool, arguments).result(seconds)
        except TimeoutError:
            raise AmlError(f"aml did not answer in {seconds:g} s. To find the cause: aml doctor") from None

    def acquire(self) -> None:
        with self._lock:
            self._users += 1

    def release(self) -> None:
        with self._lock:
            self._users -= 1
            if self._users > 0:
                return
            child, self._child = self._child, None
        if child:
            child.close()


_connections: dict[tuple[str, str], Connection] = {}


def connect(hermes_home: str, folder: str) -> Connection:
    """The caller must `release` it."""
    connection = _connections.setdefault((hermes_home, folder), Connection(hermes_home, folder))
    connection.acquire()
    return connection
