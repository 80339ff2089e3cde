"""The only settings file. Everything an operator can change comes from the environment."""

from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit
from uuid import uuid4

import environ
from csp.constants import NONE, SELF
from django.conf.locale import LANG_INFO
from django.core.exceptions import ImproperlyConfigured
from django.utils.translation import to_language

import config.celery  # noqa: F401  It becomes the app that queues jobs.
from core import limits
from infra.data_folder import load_secret_key, open_data_folder

env = environ.Env()


def _count(name: str, default: int) -> int:
    text = env.str(name, "").strip() or str(default)
    if not (text.isdecimal() and int(text) > 0):
        raise ImproperlyConfigured(f"{name} must be a whole number above 0.")
    return int(text)


VERSION = version("stepmark")
# The folder that holds the SQLite database, the stored files and the secret key.
# Default: the user's data folder, such as `~/.local/share/stepmark`.
DATA_DIR = open_data_folder(env.str("STEPMARK_DATA_DIR", ""))
# A wheel carries templates and bundles inside this package; a checkout has them at its root.
_PACKAGED = Path(__file__).resolve().parent / "assets"
ASSETS_DIR = _PACKAGED if _PACKAGED.is_dir() else _PACKAGED.parent.parent
EXTENSION_DIR = ASSETS_DIR / "extension" / "dist"

# Turns on Django's debug pages. Use it only in development.
# Default: off.
DEBUG = env.bool("STEPMARK_DEBUG", False)
# Encrypts the stored secrets. Change it only with `stepmark change-key`, which reads the former key from
# `STEPMARK_OLD_SECRET_KEY`.
# Default: a key that is generated once and kept in the data folder.
GIVEN_KEY = env.str("STEPMARK_SECRET_KEY", "")
SECRET_KEY = GIVEN_KEY or load_secret_key(DATA_DIR)

# The origin that people use, such as `https://stepmark.example.com`. Requests for other host names are
# refused, and an `https` origin redirects plain HTTP.
# Default: none, so only loopback host names are served.
PUBLIC_URL = env.str("STEPMARK_URL", "").rstrip("/")
# Holds the address on which `serve` listens, or last listened.
ADDRESS_FILE = DATA_DIR / "server.address"
# The base of links.
OWN_URL = PUBLIC_URL or (ADDRESS_FILE.exists() and ADDRESS_FILE.read_text()) or "http://127.0.0.1:8000"
_public = urlsplit(PUBLIC_URL)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *filter(None, [_public.hostname])]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if _public.scheme else []
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _public.scheme == "https"
# `run` and `check` talk to a server on loopback.
SECURE_REDIRECT_EXEMPT = ["^api/v1/"]
SECURE_HSTS_SECONDS = 365 * 24 * 3600 * SECURE_SSL_REDIRECT
SECURE_HSTS_INCLUDE_SUBDOMAINS = True
# HSTS preloading is hard to undo, so it is left to the domain's owner.
SILENCED_SYSTEM_CHECKS = ["security.W021"]
# The bearer token with which Prometheus reads `/metrics`.
# Default: none, so `/metrics` is closed.
METRICS_TOKEN = env.str("STEPMARK_METRICS_TOKEN", "")
# Cookies ignore ports, and the app being recorded may be another Django site on this host.
SESSION_COOKIE_NAME = "stepmark_session"
SESSION_SERIALIZER = "infra.encryption.SessionSerializer"
CSRF_COOKIE_NAME = "stepmark_csrf"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"
CSRF_FAILURE_VIEW = "portal.views.errors.csrf_failure"
DATA_UPLOAD_MAX_MEMORY_SIZE = limits.BODY_BYTES

INSTALLED_APPS = [
    "portal",
    "operations",
    "automation",
    "automation.agent",
    "automation.batches",
    "automation.calls",
    "automation.checks",
    "automation.schedules",
    "guidance.advisers",
    "guidance.assist",
    "guidance.repairs",
    "guidance.runs",
    "procedures",
    "composer",
    "recorder",
    "teams",
    "teams.notifications",
    "teams.scim",
    "infra.jobs",
    "infra.llm",
    "portal.apps.TeamAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
    "allauth.usersessions",
    "django_filters",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
]
MIDDLEWARE = [
    "operations.probes.answer_probes",
    "infra.metrics.count_requests",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "portal.middleware.keep_out_of_caches",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "teams.languages.use_readers_language",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "teams.middleware.attach_membership",
    "portal.middleware.handle_forms_once",
    "portal.views.errors.RefusalMiddleware",
]
# How other apps take part in a run. `guidance.runs.hooks` calls these, and says what each is given.
RUN_HOOKS: dict[str, Any] = {
    "on_command": [
        "guidance.advisers.services.on_command",
        "guidance.repairs.services.findings.on_command",
        "guidance.runs.services.waiting.on_command",
    ],
    "after_change": ["automation.batches.services.rows.after_change"],
    "task_handler": "automation.agent.services.messages",
}
ASGI_APPLICATION = "config.asgi.application"
ROOT_URLCONF = "config.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["django.templatetags.i18n", "portal.templatetags.builtins"],
            "context_processors": [
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "django.template.context_processors.request",
            ],
        },
    }
]
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
        "img-src": [SELF, "data:"],
        "object-src": [NONE],
    }
}
LANGUAGE_CODE = "en"
# A folder with translations of your own, as `LANGUAGE/LC_MESSAGES/django.mo`. They come before Stepmark's.
# Default: none.
OWN_LOCALES = env.str("STEPMARK_LOCALE_DIR", "")
LOCALE_PATHS = [Path(each) for each in (OWN_LOCALES, ASSETS_DIR / "locale") if each]
_translated = {to_language(each.parent.name) for path in LOCALE_PATHS for each in path.glob("*/LC_MESSAGES")}
LANGUAGES = [
    (code, LANG_INFO.get(code, {}).get("name_local", code)) for code in [LANGUAGE_CODE, *sorted(_translated)]
]
# The time zone of schedules, and of times where the reader's own is unknown, such as `Europe/Berlin`.
# Default: `UTC`.
TIME_ZONE = env.str("STEPMARK_TIME_ZONE", "UTC")

# Names this process's PostgreSQL connections, so that `restore` can detect other processes.
PROCESS_NAME = f"stepmark {uuid4().hex[:8]}"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DATABASES: dict[str, Any] = {
    "default": {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "stepmark.sqlite3"}
}
# A PostgreSQL database, as `postgres://user:password@host/name`. It needs the `postgres` extra.
# Default: SQLite in the data folder.
if env.str("DATABASE_URL", ""):
    DATABASES["default"] = env.db_url("DATABASE_URL")
_options = DATABASES["default"].setdefault("OPTIONS", {})
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # Without secure_delete, redacted text would stay in the file's free pages.
    _pragmas = "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON"
    DATABASES["default"]["ENGINE"] = "infra.sqlite"
    _options.update(transaction_mode="IMMEDIATE", timeout=30, init_command=_pragmas)
else:
    # The most connections that each process opens to PostgreSQL.
    # Default: `20`.
    _options.update(pool={"min_size": 1, "max_size": _count("STEPMARK_DB_CONNECTIONS", 20), "timeout": 10})
    _options.update(application_name=PROCESS_NAME)
    DATABASES["default"]["CONN_HEALTH_CHECKS"] = True

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static" / "dist"]
# Served from where they are installed, so there is no collectstatic step.
STATIC_ROOT = None
WHITENOISE_USE_FINDERS = True
MEDIA_ROOT = DATA_DIR / "files"
# The S3 bucket for screenshots and videos. It needs the `s3` extra, and boto3's own variables:
# `AWS_ACCESS_KEY_ID`, `AWS_SECRET_ACCESS_KEY`, `AWS_DEFAULT_REGION` and `AWS_ENDPOINT_URL`.
# Default: none, so files are kept in the data folder.
S3_BUCKET = env.str("STEPMARK_S3_BUCKET", "").strip()
STORAGES = {
    "default": {"BACKEND": "infra.storage.bucket.BucketStorage", "OPTIONS": {"bucket_name": S3_BUCKET}}
    if S3_BUCKET
    else {"BACKEND": "infra.storage.folder.FolderStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}

# A Redis server, as `redis://host`; jobs then need a `stepmark worker`. With `rediss://` the certificate and
# its host name are verified, and `?ssl_ca_certs=PATH` names your own authority.
# Default: none, so jobs run inside `stepmark serve`.
REDIS_URL = env.str("REDIS_URL", "")
if (_redis := urlsplit(REDIS_URL)).scheme == "rediss":
    # Celery verifies no certificate by default.
    _tls = {"ssl_cert_reqs": "required", "ssl_check_hostname": "true"} | dict(parse_qsl(_redis.query))
    REDIS_URL = _redis._replace(query=urlencode(_tls)).geturl()
EMBEDDED = not REDIS_URL
CHANNEL_LAYERS = {
    "default": {"BACKEND": "infra.channel_layer.InProcessLayer"}
    if EMBEDDED
    else {"BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer", "CONFIG": {"hosts": [REDIS_URL]}}
}
# Counts of failed sign-ins must survive a restart. Counts of API requests need not, and must be quick.
CACHES: dict[str, Any] = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "stepmark_cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    },
    "throttle": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    }
    if EMBEDDED
    else {
        "BACKEND": "django.core.cache.backends.redis.RedisCache",
        "LOCATION": REDIS_URL,
        "OPTIONS": {"socket_connect_timeout": 1, "socket_timeout": 1},
    },
}
CELERY_BROKER_URL = REDIS_URL or "memory://localhost/"
CELERY_BROKER_TRANSPORT_OPTIONS = {"polling_interval": 0.05} if EMBEDDED else {"socket_connect_timeout": 2}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = True
# The sweeper finds a job whose message is lost, so a request never waits for the broker.
CELERY_TASK_PUBLISH_RETRY = False
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
# On these transports a thread pool that has prefetched its limit stalls for seconds.
CELERY_WORKER_PREFETCH_MULTIPLIER = 0
# How many jobs of each queue a worker runs at a time.
# Default: `8`.
WORKER_THREADS = _count("STEPMARK_WORKER_THREADS", 8)

AUTH_USER_MODEL = "teams.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = ACCOUNT_LOGOUT_REDIRECT_URL = "account_login"
LOGIN_REDIRECT_URL = "/"
ACCOUNT_ADAPTER = "teams.adapters.InvitationOnlyAdapter"
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_RATE_LIMITS = limits.SIGN_IN_RATES
MFA_ADAPTER = "teams.adapters.EncryptingMfaAdapter"
MFA_ALLOW_UNVERIFIED_EMAIL = True
MFA_TOTP_ISSUER = "Stepmark"
MFA_TOTP_TOLERANCE = 1

# The path of the saved login that `stepmark run` and `stepmark check` use without `--login`.
# Default: none.
SAVED_LOGIN = env.str("STEPMARK_LOGIN", "")
# The private networks that scheduled checks may reach, such as `10.1.0.0/16,127.0.0.1`.
# Default: none, so only public addresses.
CHECK_NETWORKS = env.str("STEPMARK_CHECK_NETWORKS", "").replace(",", " ").split()

# The issuer URL of the OpenID Connect provider for single sign-on.
# Default: none, so there is no single sign-on.
OIDC_URL = env.str("STEPMARK_OIDC_URL", "").rstrip("/")
# The provider's name on the sign-in button.
# Default: `single sign-on`.
OIDC_NAME = env.str("STEPMARK_OIDC_NAME", "") or "single sign-on"
# The claim that lists a person's groups.
# Default: `groups`.
OIDC_GROUPS_CLAIM = env.str("STEPMARK_OIDC_GROUPS_CLAIM", "") or "groups"
# The domains whose e-mail addresses count as verified when the provider does not say, such as
# `example.com,example.org`.
# Default: none.
OIDC_DOMAINS = env.str("STEPMARK_OIDC_DOMAINS", "").lower().replace(",", " ").split()
OIDC_APP = {
    "provider_id": "sso",
    "name": OIDC_NAME,
    # Stepmark's client id at the provider.
    # Default: none.
    "client_id": env.str("STEPMARK_OIDC_CLIENT_ID", ""),
    # Stepmark's client secret at the provider.
    # Default: none.
    "secret": env.str("STEPMARK_OIDC_CLIENT_SECRET", ""),
    "settings": {
        "server_url": OIDC_URL,
        "oauth_pkce_enabled": True,
        "scope": [
            "openid",
            "profile",
            "email",
            # Scopes to ask for beside `openid profile email`.
            # Default: none.
            *env.str("STEPMARK_OIDC_SCOPES", "").replace(",", " ").split(),
        ],
    },
}
SOCIALACCOUNT_ADAPTER = "teams.adapters.SingleSignOnAdapter"
SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [OIDC_APP] if OIDC_URL else []}}
# The policy's form-action would stop a form from being redirected to the provider.
SOCIALACCOUNT_LOGIN_ON_GET = True

# The mail server, such as `smtp+tls://user:password@host:587` for STARTTLS, or `smtps://user:password@host`
# for TLS on port 465. It needs `STEPMARK_URL`.
# Default: none, so no e-mail is sent.
SENDS_MAIL = bool(env.str("EMAIL_URL", ""))
if SENDS_MAIL:
    globals().update(_mail := env.email_url("EMAIL_URL"))
    # django-environ takes `smtps` for STARTTLS, which the submission port does speak.
    if env.str("EMAIL_URL").lower().startswith("smtps:") and _mail["EMAIL_PORT"] not in (25, 587):
        EMAIL_USE_TLS, EMAIL_USE_SSL = False, True
    EMAIL_PORT = _mail["EMAIL_PORT"] or (465 if globals().get("EMAIL_USE_SSL") else 25)
EMAIL_TIMEOUT = 20
# The sender of Stepmark's e-mail.
# Default: `stepmark@` and the host of `STEPMARK_URL`.
DEFAULT_FROM_EMAIL = env.str("STEPMARK_MAIL_FROM", "") or f"Stepmark <stepmark@{_public.hostname}>"
# The private networks that webhooks may reach, such as `10.1.0.0/16,127.0.0.1`.
# Default: none, so only public addresses.
WEBHOOK_NETWORKS = env.str("STEPMARK_WEBHOOK_NETWORKS", "").replace(",", " ").split()
# How many API requests each token may make in a minute.
# Default: `3000`.
API_REQUESTS_A_MINUTE = _count("STEPMARK_API_RATE", limits.API_REQUESTS_A_MINUTE)

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["teams.authentication.BearerAuthentication"],
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_PAGINATION_CLASS": "infra.api.pagination.NewestFirst",
    "DEFAULT_PARSER_CLASSES": ["infra.api.parsers.JsonParser"],
    "DEFAULT_PERMISSION_CLASSES": ["teams.authentication.TokenPermission"],
    "DEFAULT_THROTTLE_CLASSES": ["infra.api.throttling.TokenThrottle"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "infra.api.parsers.AlwaysJson",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "infra.api.errors.handle_exception",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Stepmark",
    "DESCRIPTION": "Create a token under [Tokens](/tokens/), and give it to **Authorize** to try a request.",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "COMPONENT_SPLIT_REQUEST": True,
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "POSTPROCESSING_HOOKS": ["infra.api.errors.add_error_schema"],
}

# `off` leaves OCR unused although the `ocr` extra is installed.
# Default: on.
OCR = env.bool("STEPMARK_OCR", True)
# The key for the model's server. Setting this or `OPENAI_BASE_URL` turns the model on.
# Default: none.
OPENAI_API_KEY = env.str("OPENAI_API_KEY", "")
# The address of any server that speaks OpenAI's Chat Completions. Setting this or `OPENAI_API_KEY` turns the
# model on.
# Default: OpenAI's own API, if a key is set.
OPENAI_BASE_URL = env.str("OPENAI_BASE_URL", "")
# The name of the model. It should accept images.
# Default: `gpt-4.1-mini`.
OPENAI_MODEL = env.str("OPENAI_MODEL", "") or "gpt-4.1-mini"
# The address of a server that speaks OpenAI's `audio/speech`, such as `https://api.openai.com/v1`. Exported
# videos are then narrated, for which it is sent their captions.
# Default: none, so videos are silent.
SPEECH_URL = env.str("STEPMARK_SPEECH_URL", "").strip()
# The key for the speech server.
# Default: none.
SPEECH_KEY = env.str("STEPMARK_SPEECH_KEY", "")
# The name of the speech model.
# Default: `gpt-4o-mini-tts`.
SPEECH_MODEL = env.str("STEPMARK_SPEECH_MODEL", "") or "gpt-4o-mini-tts"
# The name of the voice.
# Default: `alloy`.
SPEECH_VOICE = env.str("STEPMARK_SPEECH_VOICE", "") or "alloy"

# `INFO`, `WARNING` or `ERROR`. The log goes to standard error.
# Default: `WARNING`.
_log_level = env.str("STEPMARK_LOG_LEVEL", "WARNING").upper()
# At DEBUG, libraries log cookies and messages.
if _log_level not in ("INFO", "WARNING", "ERROR"):
    raise ImproperlyConfigured("STEPMARK_LOG_LEVEL must be info, warning or error.")
# `text`, or `json` for one object a line.
# Default: `text`.
_log_format = env.str("STEPMARK_LOG_FORMAT", "").lower() or "text"
if _log_format not in ("text", "json"):
    raise ImproperlyConfigured("STEPMARK_LOG_FORMAT must be text or json.")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"text": {"()": "infra.logs.Text"}, "json": {"()": "infra.logs.Json"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": _log_format}},
    "root": {"handlers": ["stderr"], "level": _log_level},
    "loggers": {"django": {"handlers": [], "level": "NOTSET"}, "django.request": {"level": "ERROR"}},
}
