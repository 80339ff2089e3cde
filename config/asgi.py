import os

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
django.setup(set_prefix=False)

from channels.routing import ProtocolTypeRouter  # noqa: E402

from guidance.runs.routing import sockets  # noqa: E402
from infra.web.handler import OneThreadHandler  # noqa: E402
from portal.body_limit import limit_body  # noqa: E402
from portal.mcp.routing import with_mcp  # noqa: E402

application = ProtocolTypeRouter({"http": limit_body(with_mcp(OneThreadHandler())), "websocket": sockets})
