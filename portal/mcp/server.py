"""MCP's streamable HTTP, with no sessions: each request brings its token, and any process can answer it."""

import asyncio
import json
import time
from importlib.metadata import version
from typing import Any

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

from core import limits
from core.errors import RateLimited, Refusal, Unauthorized
from infra import outages
from infra.api.throttling import is_within_rate
from infra.threads import in_slow_thread
from portal.body_limit import refuse
from portal.mcp import tools
from teams.models import Token
from teams.services.tokens import bearer_token, find_token

POLL_SECONDS = 0.5
INSTRUCTIONS = (
    "Stepmark holds this team's procedures for its web apps. Search and read them to learn how a task is "
    "done. Each tool whose name begins with run_ does one procedure in the real app. Only the outcome "
    "`verified` means that it worked. Never repeat a run whose outcome is `unknown`, `running` or "
    "`needs_approval`, since that may change the data twice."
)


async def serve(scope: Any, receive: Any, send: Any) -> None:
    header = dict(scope["headers"]).get(b"authorization", b"").decode("latin-1")
    try:
        token = await in_slow_thread(_authenticate, bearer_token(header) or "")
    except Refusal as refusal:
        await refuse(send, refusal)
    except outages.CAUSES as error:
        await refuse(send, outages.report_outage(error))
    else:
        manager = StreamableHTTPSessionManager(
            _server_for(token), json_response=True, stateless=True, max_request_body_size=limits.BODY_BYTES
        )
        async with manager.run():
            await manager.handle_request(scope, receive, send)


def _authenticate(secret: str) -> Token:
    if (token := find_token(secret)) is None:
        raise Unauthorized("Send a valid token as `Authorization: Bearer TOKEN`.")
    if not is_within_rate(token.pk):
        raise RateLimited("This token has sent too many requests. Try again in a minute.")
    return token


def _server_for(token: Token) -> Server[Any]:
    async def list_tools(context: Any, params: Any) -> types.ListToolsResult:
        listed = await in_slow_thread(tools.list_tools, token)
        return types.ListToolsResult(tools=[types.Tool.model_validate(each) for each in listed])

    async def call_tool(context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            result = await in_slow_thread(tools.call_tool, token, params.name, params.arguments or {})
            deadline = time.monotonic() + limits.MCP_WAIT_SECONDS
            while result.get("outcome") == "running" and time.monotonic() < deadline:
                await asyncio.sleep(POLL_SECONDS)
                result = await in_slow_thread(tools.call_tool, token, "get_run", {"id": result["id"]})
        except Refusal as refusal:
            return types.CallToolResult(content=[types.TextContent(text=str(refusal))], is_error=True)
        text = types.TextContent(text=json.dumps(result, ensure_ascii=False))
        is_error = result.get("outcome", "verified") != "verified"
        return types.CallToolResult(content=[text], structured_content=result, is_error=is_error)

    return Server(
        "Stepmark",
        version=version("stepmark"),
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
