import os

from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
http = get_asgi_application()

from channels.routing import ProtocolTypeRouter  # noqa: E402

from guidance.runs.routing import sockets  # noqa: E402
from portal.body_limit import limit_body  # noqa: E402

application = ProtocolTypeRouter({"http": limit_body(http), "websocket": sockets})
