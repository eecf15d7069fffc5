"""The package is a good guest: it survives bad data, small stacks and forks, and lets other threads run."""

import datetime
import os
import threading
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from unittest import mock

from support import SERVICE, Sandbox, nested

import scarpia


class BadData(Sandbox):
    def doors(self) -> list[Callable[[Any], object]]:
        """Each way in which data gets in."""
        graph = scarpia.Graph("service.yaml")
        engine = scarpia.Engine("service.yaml")
        return [
            lambda data: scarpia.check("service.yaml", inputs={"anything": data}),
            lambda data: scarpia.plan({"nodes": data}),
            lambda data: graph.evaluate({"literal": data}),
            lambda data: engine.handle({"kind": "start", "time_ms": 0, "inputs": {"anything": data}}),
            lambda data: engine.handle({"kind": "update", "ir": data}),
        ]

    def test_what_is_not_plain_data_is_refused(self) -> None:
        in_list: list[Any] = []
        in_list.append(in_list)
        in_map: dict[str, Any] = {}
        in_map["again"] = in_map
        refused: list[tuple[object, type[Exception], str]] = [
            (in_list, ValueError, "holds itself"),
            (in_map, ValueError, "holds itself"),
            (nested(100_000), ValueError, "nests more than 1024"),
            (10**5000, ValueError, "64 bits"),
            ({2**64: 1}, ValueError, "64 bits"),
            ("\ud800", UnicodeEncodeError, "surrogates"),
            ({"\udc80": 1}, UnicodeEncodeError, "surrogates"),
            ({(1, 2): 1}, TypeError, "a key must be"),
            (b"bytes", TypeError, "`bytes` is not plain data"),
            (datetime.date(2030, 1, 1), TypeError, "`date` is not plain data"),
        ]
        for door in self.doors():
            for data, kind, text in refused:
                self.assertRaisesRegex(kind, text, door, data)

    def test_inputs_are_held_to_the_limit_on_nesting(self) -> None:
        (found,) = scarpia.check("service.yaml", inputs={"anything": nested(500)})
        self.assertEqual(found.code, "limit-exceeded")

    def test_paths_that_cannot_be_read(self) -> None:
        for function in (scarpia.check, scarpia.compile, scarpia.plan, scarpia.Graph, scarpia.Engine):
            for path in ("", "gone.yaml", "service.yaml\0", "\udcff.yaml", "/dev/stdin", "/dev/null"):
                self.assertRaises(scarpia.Error, function, path)
            self.assertRaises(UnicodeEncodeError, function, "\ud800")
            self.assertRaises(TypeError, function, 5)


class Threads(Sandbox):
    def test_deep_data_on_the_smallest_stack(self) -> None:
        said = self.in_new_python("""
            import threading
            import scarpia

            def work():
                print(scarpia.check("service.yaml", inputs={"anything": nested(90)}))
                ir = scarpia.compile("service.yaml", inputs={"anything": nested(90)})
                graph = scarpia.Graph(ir)
                print(graph.evaluate(negations), scarpia.plan(ir)["summary"]["create"])
                results.append(graph.evaluate({"literal": deep}))
                print(scarpia.Engine(ir).handle({"kind": "deploy", "time_ms": 0})["busy"])
                results.append(ir)

            def nested(depth):
                data = []
                for _ in range(depth):
                    data = [data]
                results.append(data)
                return data

            # Python itself needs stack to free deep data, so the main thread does that.
            results = []
            deep = nested(1000)
            negations = {"literal": True}
            for _ in range(501):
                negations = {"call": "not", "args": [negations]}
            threading.stack_size(64 << 10)
            thread = threading.Thread(target=work)
            thread.start()
            thread.join()
        """)
        self.assertEqual(said, "[]\nFalse 1\nFalse\n")

    def test_a_forked_process_works_after_a_call(self) -> None:
        for name in "abcd":
            self.write(f"{name}.yaml", SERVICE)
        said = self.in_new_python("""
            import multiprocessing
            import scarpia

            def work(_):
                engine = scarpia.Engine("a.yaml")
                busy = engine.handle({"kind": "deploy", "time_ms": 0})["busy"]
                return scarpia.check("."), scarpia.plan("a.yaml", old="b.yaml")["summary"]["same"], busy

            print(work(0))
            with multiprocessing.get_context("fork").Pool(2) as pool:
                print(*pool.map(work, range(2)), sep="\\n")
        """)
        self.assertEqual(said, "([], 1, False)\n" * 3)


class Downloads(Sandbox):
    """A server in this process answers imports. It can do so only while a call leaves the interpreter's lock free."""

    def setUp(self) -> None:
        super().setUp()
        self.ports: dict[str, int] = {}
        ports = self.ports

        class Types(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"

            def do_GET(self) -> None:
                ports[self.path] = self.client_address[1]
                body = b"tosca_definitions_version: scarpia_1_1\n"
                self.send_response(200)
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, format: str, *args: Any) -> None:
                pass

        server = ThreadingHTTPServer(("127.0.0.1", 0), Types)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        environment = mock.patch.dict(os.environ, SCARPIA_CACHE_DIR=os.path.abspath("cache"), SCARPIA_OFFLINE="0")
        environment.start()
        self.addCleanup(environment.stop)
        for name in "abc":
            self.write(f"{name}.yaml", f"{SERVICE}imports: [ 'http://127.0.0.1:{server.server_port}/{name}' ]")

    def test_other_threads_run_during_a_call(self) -> None:
        self.assertEqual(scarpia.check("a.yaml"), [])
        self.assertEqual(len(scarpia.compile("b.yaml")["nodes"]), 1)
        self.assertEqual(list(self.ports), ["/a", "/b"])

    def test_a_forked_process_has_connections_of_its_own(self) -> None:
        self.in_new_python("""
            import multiprocessing
            import scarpia

            assert scarpia.check("a.yaml") == []
            with multiprocessing.get_context("fork").Pool(1) as pool:
                assert pool.apply(scarpia.check, ["b.yaml"]) == []
            assert scarpia.check("c.yaml") == []
        """)
        self.assertEqual(self.ports["/a"], self.ports["/c"])
        self.assertNotEqual(self.ports["/a"], self.ports["/b"])
