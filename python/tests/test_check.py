"""`check` gives what the command prints, under the same options."""

import dataclasses
import json
import re
import shutil
from pathlib import Path
from typing import Any

from support import MISSPELLED, SERVICE, WARNED, Sandbox

import scarpia


class Check(Sandbox):
    def same_as_command(self, path: str, *words: str, **options: Any) -> list[str]:
        """Gives each finding's severity and code."""
        found = scarpia.check(path, **options)
        printed = self.program("check", path, *words, "--message-format=json").stdout
        fields = json.loads(json.dumps([dataclasses.asdict(diagnostic) for diagnostic in found]))
        self.assertEqual(fields, [json.loads(line) for line in printed.splitlines()])
        short = self.program("check", path, *words, "--message-format=short").stderr
        self.assertEqual([str(diagnostic) for diagnostic in found], short.splitlines())
        return [f"{diagnostic.severity} {diagnostic.code}" for diagnostic in found]

    def test_a_sound_file_has_no_findings(self) -> None:
        self.assertEqual(scarpia.check(Path("service.yaml")), [])

    def test_fields_are_those_of_the_json_format(self) -> None:
        self.write("typo.yaml", MISSPELLED)
        self.write("unfit.yaml", SERVICE.replace("$(inputs.disks)", '"\\e[2J"'))
        self.assertEqual(self.same_as_command("."), ["error unknown-type", "error type-mismatch"])
        typo, unfit = scarpia.check(".")
        assert typo.fix is not None
        self.assertEqual((typo.file, typo.line, typo.fix.edits[0].text), ("typo.yaml", 30, "Store"))
        self.assertEqual(unfit.related[0].line, 10)

    def test_scenarios_are_checked(self) -> None:
        self.write("a.yaml", "template: service.yaml\nsteps:\n- send: { to: nope, event: moved }\n")
        for path in (".", "a.yaml"):
            self.assertIn("error unknown-template", self.same_as_command(path))

    def test_options_add_to_scarpia_toml(self) -> None:
        self.write("a/service.yaml", WARNED)
        self.assertEqual(self.same_as_command("a"), ["warning missing-file"])
        self.write("a/scarpia.toml", 'deny = ["missing-file"]')
        self.assertEqual(self.same_as_command("a"), ["error missing-file"])
        self.assertEqual(self.same_as_command("a", "--allow=missing-file", allow=["missing-file"]), [])
        self.write("a/scarpia.toml", "dney = 1")
        self.assertEqual(self.same_as_command("a"), ["error invalid-config"])

    def test_a_map_and_a_limit(self) -> None:
        self.write("vendor/types.yaml", "tosca_definitions_version: scarpia_1_1")
        self.write("service.yaml", SERVICE + "imports: [ 'https://types.invalid/types.yaml' ]")
        self.assertEqual(self.same_as_command("service.yaml", "--offline", offline=True), ["error import-failed"])
        self.assertEqual(scarpia.check(".", offline=True, map={"https://types.invalid/": Path("vendor")}), [])
        found = self.same_as_command("vendor", "--limit=file-size=9", limit={"file-size": 9})
        self.assertEqual(found, ["error limit-exceeded"])

    def test_a_csar(self) -> None:
        self.write("package/main.yaml", MISSPELLED)
        shutil.make_archive("package", "zip", "package")
        self.assertEqual(self.same_as_command("package.zip"), ["error unknown-type"])
        self.assertEqual(scarpia.check("package.zip")[0].file, "package.zip!/main.yaml")

    def test_inputs_are_checked(self) -> None:
        (found,) = scarpia.check("service.yaml", inputs={"disks": "two"})
        self.assertEqual((found.code, found.file), ("type-mismatch", "<inputs>"))

    def test_each_call_reads_the_file_again(self) -> None:
        self.assertEqual(scarpia.check("service.yaml"), [])
        self.write("service.yaml", MISSPELLED)
        self.assertEqual(len(scarpia.check("service.yaml")), 1)

    def test_a_path_may_look_like_an_option(self) -> None:
        self.assertEqual(scarpia.check(self.write("--strict", SERVICE)), [])

    def test_every_shared_option_is_offered(self) -> None:
        flags = set(re.findall(r"^ +--([a-z-]+)", self.program("query", "-h").stdout.partition("Inputs:")[2], re.M))
        flags -= {"input", "message-format", "color"}
        self.assertEqual(
            {flag.replace("-", "_") for flag in flags} | {"input_files"}, set(scarpia.Options.__annotations__)
        )

    def test_bad_options_are_refused(self) -> None:
        bad: list[tuple[dict[str, Any], type[Exception], str]] = [
            ({"strcit": False}, TypeError, "no option `strcit`"),
            ({"inputs": "values.yaml"}, TypeError, "input_files"),
            ({"allow": [1.5]}, TypeError, "float"),
            ({"strict": "no"}, scarpia.Error, "--strict"),
            ({"allow": "mising-file"}, scarpia.Error, "did you mean `missing-file`"),
            ({"offline": True, "update_lock": True}, scarpia.Error, "cannot be used with"),
            ({"limit": {"nesting": 0}}, scarpia.Error, "above 0"),
            ({"library": "gone"}, scarpia.Error, "cannot read `gone`"),
        ]
        for options, kind, text in bad:
            with self.subTest(options), self.assertRaisesRegex(kind, text):
                scarpia.check("service.yaml", **options)
