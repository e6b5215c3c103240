"""One settings module for both modes. docs/settings.md lists the environment variables."""

from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext

from groupvote.environment import data_dir, env, public_url, secret_key, setting

django_stubs_ext.monkeypatch()

PACKAGE_DIR = Path(__file__).resolve().parent
# The wheel carries templates/ and static/ inside the package; a checkout has them beside it.
ASSETS_DIR = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent
DATA_DIR = data_dir()
DEBUG = env.bool("GROUPVOTE_DEBUG", False)
SECRET_KEY = secret_key()

# Address

PUBLIC_URL = public_url()
_public = urlsplit(PUBLIC_URL)
PUBLIC_ORIGIN = f"{_public.scheme}://{_public.netloc}"
PUBLIC_HOST = _public.hostname or ""
PUBLIC_PATH = _public.path
ALLOWED_HOSTS = [
    f"[{PUBLIC_HOST}]" if ":" in PUBLIC_HOST else PUBLIC_HOST,
    "localhost",
    "127.0.0.1",
    "[::1]",
]
ROOT_URLCONF = "groupvote.urls"

# Application

INSTALLED_APPS = [
    "groupvote.common",
    "groupvote.outbox",
    "groupvote.people",
    "groupvote.places",
    "groupvote.events",
    "groupvote.invitations",
    "groupvote.voting",
    "groupvote.chat",
    "groupvote.board",
    "recommender",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "allauth",
    "allauth.account",
    "django_htmx",
    "template_partials",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "groupvote.common.middleware.speak_readers_locale",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "groupvote.common.context.installation",
            ],
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "template_partials.templatetags.partials",
                "groupvote.common.templatetags.common",
            ],
        },
    }
]
FORM_RENDERER = "groupvote.common.forms.Renderer"
MESSAGE_STORAGE = "django.contrib.messages.storage.cookie.CookieStorage"
FILE_UPLOAD_HANDLERS = ["django.core.files.uploadhandler.TemporaryFileUploadHandler"]

# Static files are served from where they are installed, so there is no collecting step.
STATIC_URL = f"{PUBLIC_PATH}static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "groupvote.common.storage.FingerprintedStaticFiles"},
}
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 0 if DEBUG else 30 * 24 * 3600

# Database, cache and Celery

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
_database: dict[str, Any] = (
    env.db_url("DATABASE_URL")
    if setting("DATABASE_URL")
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "groupvote.sqlite3"}
)
if _database["ENGINE"].endswith("sqlite3"):
    _database["CONN_MAX_AGE"] = None
    _database["OPTIONS"] = {
        # A deferred transaction that reads and then writes fails at once when another one writes.
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
        "init_command": "PRAGMA journal_mode=WAL;PRAGMA synchronous=FULL",
    }
else:
    _database["CONN_HEALTH_CHECKS"] = True
    _database.setdefault("OPTIONS", {})["pool"] = {"min_size": 1, "max_size": 16, "timeout": 10}
DATABASES = {"default": _database}

REDIS_URL = setting("REDIS_URL")
EMBEDDED = not REDIS_URL
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "OPTIONS": {"MAX_ENTRIES": 20_000},
    }
    if EMBEDDED
    else {
        "BACKEND": "django.core.cache.backends.redis.RedisCache",
        "LOCATION": REDIS_URL,
        "OPTIONS": {"socket_connect_timeout": 0.5, "socket_timeout": 0.5},
    }
}

SWEEP_SECONDS = 2
CELERY_BROKER_URL = REDIS_URL or "memory://localhost/"
CELERY_BROKER_TRANSPORT_OPTIONS = (
    {"polling_interval": 0.05} if EMBEDDED else {"socket_connect_timeout": 0.5}
)
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False
CELERY_WORKER_ENABLE_REMOTE_CONTROL = not EMBEDDED
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 0 if EMBEDDED else 1
CELERY_BEAT_SCHEDULE_FILENAME = str(DATA_DIR / "beat-schedule")
CELERY_BEAT_SCHEDULE = {
    "sweep": {
        "task": "groupvote.outbox.tasks.sweep",
        "schedule": SWEEP_SECONDS,
        "options": {"expires": SWEEP_SECONDS * 5},
    }
}

# Mail

MAIL_IS_LOCAL = not setting("EMAIL_URL")
if not MAIL_IS_LOCAL:
    vars().update(env.email_url("EMAIL_URL"))
EMAIL_TIMEOUT = 15
DEFAULT_FROM_EMAIL = setting("EMAIL_FROM", "Groupvote <groupvote@localhost>")

# Outside services

OFFLINE = env.bool("GROUPVOTE_OFFLINE", False)
OVERPASS_URL = setting("GROUPVOTE_OVERPASS_URL", "https://overpass-api.de/api/interpreter")
PHOTON_URL = setting("GROUPVOTE_PHOTON_URL", "https://photon.komoot.io/api")
TILE_URL = setting("GROUPVOTE_TILE_URL", "https://tile.openstreetmap.org/{z}/{x}/{y}.png")
YELP_URL = setting("GROUPVOTE_YELP_URL", "https://api.yelp.com")
YELP_API_KEY = setting("YELP_API_KEY")
USER_AGENT = f"Groupvote/{version('groupvote')} (+{PUBLIC_URL})"

# Signing in

AUTH_USER_MODEL = "people.Person"
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = ACCOUNT_LOGOUT_REDIRECT_URL = PUBLIC_PATH
SIGNUP_OPEN = env.bool("GROUPVOTE_SIGNUP_OPEN", True)
SIGNUP_DOMAINS = setting("GROUPVOTE_SIGNUP_DOMAINS").lower().replace(",", " ").split()
ACCOUNT_ADAPTER = "groupvote.people.sign_in.AccountAdapter"
ACCOUNT_FORMS = {"request_login_code": "groupvote.people.sign_in.RequestCodeForm"}
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_EMAIL_VERIFICATION = "none"  # The code proves the address.
ACCOUNT_LOGIN_BY_CODE_ENABLED = True
ACCOUNT_LOGIN_BY_CODE_TIMEOUT = 600  # Scanned mail can be slow.
ACCOUNT_SESSION_REMEMBER = True
# Loose for a network address, which a whole office may share; tight for a mail address.
ACCOUNT_RATE_LIMITS = {"request_login_code": "300/h/ip,3/m/key,20/d/key"}
SESSION_COOKIE_AGE = 90 * 24 * 3600

RETENTION_DAYS = env.int("GROUPVOTE_RETENTION_DAYS", 0)
INVITATIONS_A_DAY = env.int("GROUPVOTE_INVITATIONS_A_DAY", 1000)

# Security

_https = _public.scheme == "https"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _https
SESSION_COOKIE_PATH = CSRF_COOKIE_PATH = PUBLIC_PATH
CSRF_TRUSTED_ORIGINS = [PUBLIC_ORIGIN]
# A personal link's path must not reach other sites, and map tiles need an origin.
SECURE_REFERRER_POLICY = "strict-origin"
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:", *([] if OFFLINE else [urlsplit(TILE_URL).netloc])],
        "object-src": ["'none'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}

# Language and time

LANGUAGE_CODE = setting("GROUPVOTE_LANGUAGE", "en-gb").lower()
LOCALE_PATHS = [PACKAGE_DIR / "locale"]
TIME_ZONE = "UTC"

# API

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["groupvote.invitations.api_auth.BearerAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "groupvote.common.api_schema.Schema",
    "EXCEPTION_HANDLER": "groupvote.common.api.explain_refusal",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Groupvote API",
    "DESCRIPTION": "Plan a meal, vote on where and when, and announce the result.",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": f"{PUBLIC_PATH}api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_AUTHENTICATION": [],
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"()": "groupvote.common.logs.TokenFreeFormatter"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {"django": {"handlers": []}, "groupvote": {"level": "INFO"}},
}
