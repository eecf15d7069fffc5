"""`Graph` agrees with the reader in examples/consumers, which shares no code with it."""

import json
from typing import Any

from support import EXAMPLES, Sandbox

import scarpia

CONSUMERS = EXAMPLES / "consumers"


def snapshot(sample: str) -> dict[str, Any]:
    folder = CONSUMERS / sample
    return scarpia.compile(folder / "service.yaml") | {"state": json.loads((folder / "state.json").read_text())}


class Graph(Sandbox):
    def test_values_are_those_of_the_independent_reader(self) -> None:
        for sample in (".", "fleet"):
            document = snapshot(sample)
            graph = scarpia.Graph(document)
            expected = json.loads((CONSUMERS / sample / "expected.json").read_text())
            existing = [node for node in graph.nodes() if graph.exists(node)]
            self.assertCountEqual(existing, [node for wave in expected["waves"] for node in wave])
            for node, slots in expected["live"].items():
                for name, result in slots.items():
                    if result == "sensitive":
                        self.assertRaises(scarpia.UnknownValueError, graph.value, node, name)
                    else:
                        self.assertEqual(graph.value(node, name), result["value"])
            outputs = {name: {"value": graph.evaluate(slot["expr"])} for name, slot in document["outputs"].items()}
            self.assertEqual(outputs, expected["outputs"])

    def test_links(self) -> None:
        document = snapshot("fleet")
        graph = scarpia.Graph(document)
        links = graph.outgoing("pool[0]")
        self.assertEqual([graph.target(link) for link in links], ["worker[0]", "worker[1]", "worker[2]", None])
        self.assertIn(links[1], graph.incoming("worker[1]"))
        self.assertEqual(graph.entity(links[0]), document["open_requirements"][0])
        self.assertEqual(graph.entity(graph.nodes()[0]), document["nodes"][0])
        reference = {"requirement": links[1], "via": ["target_capability"], "property": "port"}
        self.assertEqual(graph.follow(reference), [{"entity": "worker[1]", "capability": "http"}])

    def test_hosts_and_parts(self) -> None:
        self.write(
            "hosted.yaml",
            """\
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    server: { type: Compute, capabilities: { host: { properties: { num_cpus: 4 } } } }
    app: { type: SoftwareComponent, requirements: [ host: server ] }
""",
        )
        graph = scarpia.Graph("hosted.yaml")
        self.assertEqual((graph.hosts("app[0]"), graph.hosts("server[0]")), (["server[0]"], []))
        self.assertEqual(graph.value("server[0]", "num_cpus", capability="host"), 4)

    def test_a_mistake_is_not_taken_for_an_unset_value(self) -> None:
        graph = scarpia.Graph("service.yaml")
        self.assertIsNone(graph.value("store[0]", "size"))
        self.assertRaises(KeyError, graph.value, "store[0]", "szie")
        self.assertRaises(KeyError, graph.value, "store[0]", "size", interface="Backup")
        self.assertRaises(KeyError, graph.value, "store", "size")
        self.assertRaises(KeyError, graph.target, "store[0]")
        for method in (graph.entity, graph.exists, graph.outgoing, graph.incoming, graph.hosts):
            self.assertRaises(KeyError, method, "store")
        self.assertRaises(ValueError, graph.evaluate, {"ref": {"entity": "store[0]", "atribute": "size"}})
        self.assertRaises(ValueError, graph.evaluate, {"call": "teleport", "args": []})
        self.assertRaises(ValueError, graph.follow, {"property": "disks"})

    def test_a_fault(self) -> None:
        graph = scarpia.Graph("service.yaml")
        with self.assertRaisesRegex(scarpia.EvaluationError, "zero"):
            graph.evaluate({"call": "quotient", "args": [{"literal": 1}, {"literal": 0}]})

    def test_no_call_panics_on_arguments_that_it_cannot_take(self) -> None:
        graph = scarpia.Graph("service.yaml")
        builtin = self.program_json("schema", "ir")["$defs"]["Builtin"]
        names = builtin.get("enum") or [variant["const"] for variant in builtin["oneOf"]]
        self.assertGreater(len(names), 40)
        operands: list[object] = [None, 1, "a", [], {}]
        for name in names:
            for count in range(6):
                for operand in operands:
                    try:
                        graph.evaluate({"call": name, "args": [{"literal": operand}] * count})
                    except scarpia.EvaluationError as error:
                        self.assertTrue(str(error))
