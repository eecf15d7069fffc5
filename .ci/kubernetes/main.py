"""Runs the stories beside one control plane, a few at a time. usage: main.py BINARY [STORY...]"""

import sys
import time
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import applying
import changing
import failing
import immutable
import reading
from control_plane import ControlPlane, control_plane, eventually
from harness import ROOT, Story

ALL = [*applying.STORIES, *failing.STORIES, *reading.STORIES, *changing.STORIES, *immutable.STORIES]
STORIES: dict[str, Callable[[Story], None]] = {story.__name__: story for story in ALL}
# Most of a story is waiting.
AT_ONCE = 4


def tell(binary: str, plane: ControlPlane, name: str) -> bool:
    namespace = name.replace("_", "-")
    story = Story(binary, plane, namespace, plane.folder / "stories" / namespace)
    story.folder.mkdir(parents=True)
    start = time.monotonic()
    try:
        story.send("POST", "/api/v1/namespaces", {"metadata": {"name": namespace}})
        eventually("the namespace has its account", lambda: story.get("serviceaccounts/default"))
        STORIES[name](story)
    except Exception:
        print(f"check-kubernetes: {name} FAILED\n{traceback.format_exc()}", file=sys.stderr, flush=True)
        return False
    print(f"check-kubernetes: {name} passed in {time.monotonic() - start:.0f} s", flush=True)
    return True


def main(binary: str, names: list[str]) -> int:
    if unknown := set(names) - set(STORIES):
        sys.exit(f"there is no story {unknown}; there are {', '.join(STORIES)}")
    with control_plane() as plane, ThreadPoolExecutor(AT_ONCE) as pool:
        setup = Story(binary, plane, "default", plane.folder)
        setup.kubectl("apply", "--server-side", "-f", ROOT / "examples/shop/database-crd.yaml")
        eventually("databases are served", lambda: plane.has("/apis/example.com/v1/databases"))
        results = list(pool.map(lambda name: tell(binary, plane, name), names or STORIES))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(str(Path(sys.argv[1]).resolve()), sys.argv[2:]))
