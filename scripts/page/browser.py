"""Opens pages in a headless Chromium, for the tests, the benchmark and the manual."""

import os
import shutil
from pathlib import Path
from typing import Any

from selenium.webdriver.chrome.options import Options
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.chrome.webdriver import WebDriver

FLAGS = [
    "--headless", "--disable-dev-shm-usage", "--no-first-run", "--hide-scrollbars",
    # WebGL in software, so that every machine draws alike.
    "--use-angle=swiftshader", "--enable-unsafe-swiftshader",
    # The browser itself is kept from the network too.
    "--disable-background-networking", "--disable-component-update", "--disable-sync",
    "--disable-quic", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND",
]
PATIENCE_SECONDS = 120


def find_program(name: str) -> str:
    path = shutil.which(name)
    if not path:
        raise SystemExit(f"{name} is missing; see scripts/packages.sh")
    return path


class Browser(WebDriver):
    """To be used in a `with` statement, which ends the browser."""

    def __init__(self, *flags: str) -> None:
        options: Any = Options()
        options.binary_location = find_program("chromium")
        options.ignore_local_proxy_environment_variables()
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        # Chromium has no sandbox for root.
        for flag in FLAGS + ["--no-sandbox"] * (os.geteuid() == 0) + list(flags):
            options.add_argument(flag)
        super().__init__(options=options, service=Service(find_program("chromedriver")))
        self.set_script_timeout(PATIENCE_SECONDS)

    def resize(self, width: int, height: int, is_phone: bool = False) -> None:
        self.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": height, "deviceScaleFactor": 1, "mobile": is_phone})
        self.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": is_phone})

    def load(self, page: Path | str) -> None:
        self.get(Path(page).resolve().as_uri())
        self.run("await wwsim.ready")

    def run(self, body: str, *arguments: object) -> Any:
        """Runs the body of an async function in the page."""
        execute: Any = self.execute_script
        return execute(f"return (async function() {{ {body} }})(...arguments)", *arguments)
