"""A Django project in one file, with Django's own users and sessions, and Playhall beside it at /games."""

from concurrent.futures import ThreadPoolExecutor
from importlib import import_module

from asgiref.sync import async_to_sync
from django.conf import settings
from django.contrib import auth
from django.core.asgi import get_asgi_application
from django.core.management import call_command
from django.db import close_old_connections
from django.http import HttpRequest
from django.shortcuts import redirect
from django.urls import path
from starlette.applications import Starlette
from starlette.routing import Mount

from playhall.asgi import Account, Playhall

settings.configure(
    SECRET_KEY="a secret that only these tests use",
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF=__name__,
    INSTALLED_APPS=["django.contrib.auth", "django.contrib.contenttypes", "django.contrib.sessions"],
    MIDDLEWARE=[
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
    ],
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "site.sqlite3"}},
)
django = get_asgi_application()
with ThreadPoolExecutor() as thread:  # A server may import this inside its event loop.
    thread.submit(call_command, "migrate", verbosity=0).result()


def signed_in(request):
    close_old_connections()
    visit, sessions = HttpRequest(), import_module(settings.SESSION_ENGINE)
    visit.session = sessions.SessionStore(request.cookies.get(settings.SESSION_COOKIE_NAME))
    user = auth.get_user(visit)
    return Account(user.pk, user.get_username()) if user.is_authenticated else None


games = Playhall(["tictactoe"], data="data", user=signed_in, guests=False)
application = Starlette(routes=[Mount("/games", games), Mount("", django)], lifespan=games.lifespan)


def sign_in(request, name):
    auth.login(request, auth.get_user_model().objects.get_or_create(username=name)[0])
    return redirect("/games/")


def match(request):
    players = [Account(user.pk, user.get_username()) for user in auth.get_user_model().objects.order_by("pk")]
    room = async_to_sync(games.create_room)("tictactoe", players, settings={"turn_seconds": 120})
    return redirect(f"/games/play/tictactoe/{room}")


urlpatterns = [path("sign-in/<name>", sign_in), path("match", match)]
