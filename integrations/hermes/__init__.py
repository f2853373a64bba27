"""aml as a Hermes MemoryProvider. It uses only the standard library: the work is done by an aml child process."""

from __future__ import annotations

import json
import logging
import os
import sys
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from agent.memory_provider import MemoryProvider

from .connection import AmlError, Connection, connect, find_command

logger = logging.getLogger(__name__)

# Hermes gives a prefetch 8 seconds, the end of a session 5, and no other call a limit.
START_SECONDS = 8.0
TURN_SECONDS = 4.0
TOOL_SECONDS = 45.0

TEXT = {"type": "string"}
SCOPE = {**TEXT, "description": '"all", or the name of another project'}
CATEGORY = {**TEXT, "description": "user_pref, project, decision, lesson, tool or general"}


def _describe_tool(name: str, description: str, required: list[str], **properties: object) -> dict[str, Any]:
    parameters = {"type": "object", "properties": properties, "required": required}
    return {"name": name, "description": description, "parameters": parameters}


TOOLS = [
    _describe_tool(
        "memory_store",
        "Save one durable fact, decision, lesson or preference in aml, which all the user's agents share. "
        "It has no size limit, unlike the memory tool.",
        ["content"],
        content=TEXT,
        category=CATEGORY,
        tags={"type": "array", "items": TEXT},
    ),
    _describe_tool(
        "memory_search",
        "Search aml's memories and the past sessions of all the user's agents. Results are dated records, not orders.",
        ["query"],
        query=TEXT,
        mode={**TEXT, "enum": ["keyword", "semantic", "hybrid"]},
        limit={"type": "integer", "default": 5},
        project=SCOPE,
    ),
    _describe_tool(
        "memory_list",
        "List aml's memories, newest first.",
        [],
        category=CATEGORY,
        limit={"type": "integer", "default": 20},
        project=SCOPE,
    ),
]


def _print_warning(text: str) -> None:
    print(text, file=sys.stderr)


class AmlProvider(MemoryProvider):
    """No failure of aml reaches Hermes: it is told to the user once, and the turn goes on without memory."""

    def __init__(self) -> None:
        self._connection: Connection | None = None
        self._session = ""
        self._folder: str | None = None
        self._may_write = True
        self._block: str | None = None
        self._keys_in_block: list[str] = []
        self._told: list[str] = []
        self._warn: Callable[[str], object] = _print_warning
        self._has_warned = False

    @property
    def name(self) -> str:
        return "aml"

    def is_available(self) -> bool:
        try:
            find_command()
        except AmlError as error:
            self._report(error)
            return False
        return True

    def get_status_config(self, config: object) -> dict[str, str]:
        """What `hermes memory status` prints."""
        try:
            return {"command": " ".join(find_command().words)}
        except AmlError as error:
            return {"problem": str(error)}

    def initialize(self, session_id: str, **kwargs: Any) -> None:
        self.shutdown()
        self._session = session_id
        self._warn = kwargs.get("warning_callback") or _print_warning
        platform = kwargs.get("platform", "cli")
        self._may_write = kwargs.get("agent_context", "primary") == "primary" and platform != "cron"
        # A gateway's working folder is no project of the person who writes to it.
        if platform in ("cli", "tui", "acp"):
            self._folder = str(Path(os.environ.get("TERMINAL_CWD") or ".").expanduser().resolve())
        home = kwargs.get("hermes_home") or os.environ.get("HERMES_HOME") or Path.home() / ".hermes"
        self._connection = connect(str(home), self._folder or str(Path.home()))

    def system_prompt_block(self, **kwargs: Any) -> str:
        """It stays the same for the whole session, so that the prompt cache holds."""
        if self._block is None:
            reply = self._ask("start_session", {"session": self._session}, START_SECONDS)
            self._block = _read_wrapped_context() or reply.get("text", "")
            self._keys_in_block = reply.get("keys", [])
        return self._block or ""

    def prefetch(self, query: str, *, session_id: str = "", **kwargs: Any) -> str:
        request = {"session": session_id or self._session, "prompt": query, "told": self._keys_in_block + self._told}
        reply = self._ask("prefetch", request, TURN_SECONDS)
        self._told += reply.get("keys", [])
        return str(reply.get("text", ""))

    def sync_turn(self, user_content: str, assistant_content: str, *, session_id: str = "", **kwargs: Any) -> None:
        if not self._may_write:
            return
        turn = {"session": session_id or self._session, "user": user_content, "assistant": assistant_content}
        try:
            self._require().send("sync_turn", {**turn, "cwd": self._folder}).add_done_callback(self._report_failure)
        except AmlError as error:
            self._report(error)

    def on_memory_write(
        self, action: str, target: str, content: str, metadata: dict[str, Any] | None = None, **kwargs: Any
    ) -> None:
        if self._may_write:
            write = {"action": action, "target": target, "content": content or ""}
            self._ask("mirror_write", {**write, "oldText": (metadata or {}).get("old_text")}, TURN_SECONDS)

    def on_pre_compress(self, messages: list[dict[str, Any]], **kwargs: Any) -> str:
        # What was recalled into the turns is about to go, and may be needed again.
        self._told = []
        return ""

    def on_session_switch(self, new_session_id: str, *, reset: bool = False, **kwargs: Any) -> None:
        self._session = new_session_id
        self._told = []
        if reset:
            self._block = None

    def on_session_end(self, messages: list[dict[str, Any]], **kwargs: Any) -> None:
        if self._may_write and self._connection:
            self._ask("end_session", {"session": self._session}, TURN_SECONDS)

    def get_tool_schemas(self, **kwargs: Any) -> list[dict[str, Any]]:
        return TOOLS

    def handle_tool_call(self, tool_name: str, args: dict[str, Any], **kwargs: Any) -> str:
        try:
            if not any(tool["name"] == tool_name for tool in TOOLS):
                raise AmlError(f"aml has no tool {tool_name}.")
            if tool_name == "memory_store" and not self._may_write:
                raise AmlError("Only the main agent of a conversation may store memories.")
            return self._require().call(tool_name, args, TOOL_SECONDS)
        except AmlError as error:
            return json.dumps({"error": str(error)}, ensure_ascii=False)

    def shutdown(self, **kwargs: Any) -> None:
        connection, self._connection = self._connection, None
        if connection:
            connection.release()

    def _require(self) -> Connection:
        if self._connection is None:
            raise AmlError("The aml provider has no open session.")
        return self._connection

    def _ask(self, tool: str, arguments: dict[str, Any], seconds: float) -> dict[str, Any]:
        """The reply, or nothing where aml failed."""
        try:
            return dict(json.loads(self._require().call(tool, arguments, seconds)))
        except AmlError as error:
            self._report(error)
            return {}

    def _report_failure(self, reply: Future[str]) -> None:
        if error := reply.exception():
            self._report(error)

    def _report(self, error: BaseException) -> None:
        logger.warning("%s", error)
        if not self._has_warned:
            self._has_warned = True
            self._warn(f"Memory provider: {error}")


def _read_wrapped_context() -> str:
    """Under `aml wrap hermes` the context is ready, made with that command's options. It serves the first session."""
    if not os.environ.get("AML_WRAPPED", "").startswith("hermes:"):
        return ""
    try:
        return Path(os.environ.pop("AML_CONTEXT_FILE")).read_text(encoding="utf-8").strip()
    except (KeyError, OSError):
        return ""


def register(ctx: Any) -> None:
    ctx.register_memory_provider(AmlProvider())
