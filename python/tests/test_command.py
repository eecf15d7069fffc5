"""The console script behaves as the native program does."""

import json
import os
import signal
import subprocess
import sys
from typing import Any

from support import CONSOLE_SCRIPT, MISSPELLED, PATIENCE_SECONDS, PROGRAM, Sandbox

import scarpia


def frame(**message: Any) -> bytes:
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


INITIALIZE = frame(id=1, method="initialize", params={"capabilities": {}})


class Command(Sandbox):
    def alike(self, *words: str | bytes, status: int, before: tuple[str, ...] = (), **how: Any) -> bytes:
        """Gives all that was printed."""
        outcomes = []
        how = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": PATIENCE_SECONDS} | how
        for program in (CONSOLE_SCRIPT, PROGRAM):
            run = subprocess.run([*before, program, *words], check=False, **how)
            outcomes.append((run.returncode, run.stdout or b"", run.stderr))
        self.assertEqual(outcomes[0], outcomes[1])
        self.assertEqual(outcomes[0][0], status)
        return bytes(outcomes[0][1] + outcomes[0][2])

    def test_output_and_exit_statuses(self) -> None:
        self.write("typo.yaml", MISSPELLED)
        self.assertEqual(self.alike("--version", status=0).decode(), f"scarpia {scarpia.__version__}\n")
        self.alike("--help", status=0)
        self.alike(status=2)
        self.alike("compile", "service.yaml", status=0)
        self.alike("check", "typo.yaml", status=1)
        self.alike("check", "gone.yaml", status=2)
        self.alike("plan", "service.yaml", "--detailed-exitcode", status=3)
        self.alike("check", "/dev/stdin", input=MISSPELLED.encode(), status=1)

    def test_a_stray_word_after_an_input_is_masked(self) -> None:
        self.assertNotIn(b"hunter2", self.alike("compile", "service.yaml", "--input", "a=b", "hunter2", status=2))

    def test_arguments_that_are_not_utf_8(self) -> None:
        self.alike("check", b"\xff.yaml", status=2)
        self.alike("check", ".", b"--allow=\xff", status=2)
        subprocess.run([CONSOLE_SCRIPT, "compile", "service.yaml", "-o", b"\xff.json"], check=True)
        self.assertIn(b"\xff.json", os.listdir(b"."))

    def test_a_closed_pipe_is_quiet(self) -> None:
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        self.assertEqual(self.alike("compile", "service.yaml", stdout=writer, status=0), b"")

    def test_closed_streams(self) -> None:
        self.alike("compile", "service.yaml", before=("/bin/sh", "-c", 'exec "$@" <&- >&-', "sh"), status=0)

    def test_the_language_server(self) -> None:
        for program in (CONSOLE_SCRIPT, PROGRAM):
            with subprocess.Popen([program, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
                assert server.stdin and server.stdout
                server.stdin.write(INITIALIZE)
                server.stdin.flush()
                self.assertEqual(os.read(server.stdout.fileno(), 14), b"Content-Length")
                rest = frame(id=2, method="shutdown") + frame(method="exit")
                self.assertIn(b'"id":2', server.communicate(rest, PATIENCE_SECONDS)[0])
            self.assertEqual(server.returncode, 0)

    def test_a_signal_ends_it_at_once_and_quietly(self) -> None:
        # Neither has a temporary file to remove.
        commands = [(["lsp"], INITIALIZE), (["engine", "service.yaml"], b"{}\n")]
        for words, request in commands:
            for number in (signal.SIGINT, signal.SIGTERM):
                with subprocess.Popen(
                    [CONSOLE_SCRIPT, *words],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.PIPE,
                    # A shell starts a job in the background with SIGINT ignored.
                    preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
                ) as process:
                    assert process.stdin and process.stdout and process.stderr
                    process.stdin.write(request)
                    process.stdin.flush()
                    self.assertTrue(process.stdout.read(1))
                    process.send_signal(number)
                    self.assertEqual((process.wait(PATIENCE_SECONDS), process.stderr.read()), (-number, b""))

    def test_as_a_module(self) -> None:
        run = subprocess.run([sys.executable, "-m", "scarpia", "check", "gone"], capture_output=True, check=False)
        self.assertEqual((run.returncode, run.stderr), (2, self.alike("check", "gone", status=2)))
