"""The official MCP client, with a token."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager

import httpx2
from mcp import ClientSession
from mcp.client.streamable_http import streamable_http_client


@asynccontextmanager
async def session(server, token):
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, timeout=90) as http,
        streamable_http_client(f"{server}/mcp", http_client=http) as (read, write, *_),
        ClientSession(read, write) as client,
    ):
        await client.initialize()
        yield client


def call_tool(server, token, name, **arguments):
    """The tool's result, once any run that it starts has ended."""

    async def call():
        async with session(server, token) as client:
            result = await client.call_tool(name, arguments)
            while (result.structured_content or {}).get("outcome") == "running":
                result = await client.call_tool("get_run", {"id": result.structured_content["id"]})
            return result

    # Playwright has this thread's event loop.
    with ThreadPoolExecutor() as pool:
        return pool.submit(asyncio.run, call()).result()
