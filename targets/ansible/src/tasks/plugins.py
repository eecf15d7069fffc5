"""The two plugins that playbook.py gives Ansible: one names the machine, and one writes down the result."""

import json
import os
from pathlib import Path
from typing import Any

from ansible.plugins.callback import CallbackBase
from ansible.plugins.inventory import BaseInventoryPlugin


class InventoryModule(BaseInventoryPlugin):  # type: ignore[misc]
    NAME = "scarpia"

    def verify_file(self, path: str) -> bool:
        return path.endswith("machine.scarpia")

    def parse(self, inventory: Any, loader: Any, path: str, cache: bool = True) -> None:
        machine = Path(path).read_text()
        # A localhost that is listed would be among `all`. One that is implicit runs only the plays that name it.
        for name in ("localhost", "127.0.0.1", "::1"):
            if name != machine and name in inventory.hosts:
                listed = inventory.hosts[name]
                inventory.remove_host(listed)
                inventory.localhost = inventory.hosts.get(machine) if machine == "localhost" else None
                for key, value in listed.vars.items():
                    inventory.get_host("localhost").set_variable(key, value)
        inventory.add_host(machine)
        # xOpera's name for the machine.
        if "opera" not in inventory.hosts:
            inventory.add_host(machine, inventory.add_group("opera"))


class CallbackModule(CallbackBase):  # type: ignore[misc]
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "aggregate"
    CALLBACK_NAME = "scarpia"
    CALLBACK_NEEDS_ENABLED = False

    pattern = ""
    unmatched: tuple[str, ...] = ()

    def v2_playbook_on_play_start(self, play: Any) -> None:
        self.pattern = play.hosts if isinstance(play.hosts, str) else ",".join(play.hosts)

    def v2_playbook_on_no_hosts_matched(self) -> None:
        self.unmatched += (self.pattern,)

    def v2_playbook_on_stats(self, stats: Any) -> None:
        result = {"unmatched": self.unmatched, "stats": stats.custom}
        Path(os.environ["SCARPIA_RESULT"]).write_text(json.dumps(result, default=lambda date: date.isoformat()))
