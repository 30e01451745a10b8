"""The scripts and styles that Chromium downloads for the lobby and then a room of Robots."""

from playwright.sync_api import Response, sync_playwright

from bench.loads import Figures
from bench.servers import Failed, serving
from tests.support.programs import find_program


def _is_view(url: str) -> bool:
    return "/views/robots/" in url and url.endswith(".js")


def download(contender: str, seconds: float) -> Figures:
    responses: list[Response] = []
    with serving(contender) as server, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=find_program("chromium")).new_page()
        page.on("response", lambda response: responses.append(response))
        sizes = {}
        for path in ("/", "/play/robots/bench"):
            page.goto(f"http://127.0.0.1:{server.port}{path}", wait_until="networkidle")
            # The view is asked for late, and may ask for more.
            while path != "/" and not any(_is_view(response.url) for response in responses):
                page.wait_for_event("response")
            page.wait_for_timeout(1000)
            for response in responses:
                if response.request.resource_type in ("script", "stylesheet") and response.url not in sizes:
                    if not response.ok or "immutable" not in response.headers.get("cache-control", ""):
                        raise Failed(f"{response.url} is missing or cannot be cached.")
                    sizes[response.url] = int(response.headers["content-length"])
    return {"kb": sum(sizes.values()) / 1000}
