"""The present values of a snapshot's slots, and of expressions over them."""

from typing import Any, cast

from calls import apply
from ir_types import Call, Expr, Ir, Ref, Slot
from values import Fault, Unknown


class Snapshot:
    def __init__(self, ir: Ir) -> None:
        self._state = ir.get("state", {})
        self._open = {requirement["id"]: requirement for requirement in ir.get("open_requirements", [])}
        entities: list[Any] = [*ir.get("nodes", []), *ir.get("relationships", []), *self._open.values()]
        entities += [*ir.get("groups", []), *ir.get("policies", [])]
        self._entities = {entity["id"]: entity for entity in entities}
        self._results: dict[int, Any] = {}

    def present(self, slot: Slot) -> Any:
        """The value that the document gives a slot. Results are remembered, so ask for nodes in their order."""
        if "expr" not in slot:
            return slot.get("value")
        if id(slot) not in self._results:
            self._results[id(slot)] = Fault("the value depends on itself")
            try:
                self._results[id(slot)] = self.evaluate(slot["expr"])
            except (Fault, Unknown) as error:
                self._results[id(slot)] = error
        if isinstance(result := self._results[id(slot)], Exception):
            raise result.with_traceback(None)
        return result

    def evaluate(self, expr: Expr) -> Any:
        match cast(dict[str, Any], expr):
            case {"literal": value}:
                return value
            case {"ref": ref}:
                return self.read(ref)
            case {"input": name} if "value" in (given := self._state.get(f"input:{name}", {})):
                return given["value"]
            case {"call": _}:
                return self._call(cast(Call, expr))
        raise Unknown

    def _call(self, call: Call) -> Any:
        args = call["args"]
        if call["call"] == "if":
            return self.evaluate(args[1] if self.evaluate(args[0]) is True else args[2])
        if call["call"] in ("and", "or"):
            return self._connective(call["call"] == "or", args)
        return apply(call["call"], call.get("as"), [self.evaluate(arg) for arg in args])

    def _connective(self, decisive: bool, args: list[Expr]) -> bool | None:
        is_unset = is_unknown = False
        for arg in args:
            try:
                value = self.evaluate(arg)
            except Unknown:
                is_unknown = True
                continue
            except Fault:
                if is_unknown:
                    break
                raise
            if value is not None and not isinstance(value, bool):
                raise Fault("not a boolean")
            if value == decisive:
                return decisive
            is_unset |= value is None
        if is_unknown:
            raise Unknown
        return None if is_unset else not decisive

    def read(self, ref: Ref) -> Any:
        if "entity" in ref:
            return self._member(ref["entity"], ref.get("capability"), ref)
        requirement = self._open[ref["requirement"]]
        chosen = self._state.get(requirement["id"], {})
        if "target" not in chosen:
            return None
        match ref.get("via", []):
            case []:
                return self._member(requirement["id"], None, ref)
            case ["source"]:
                return self._member(requirement["source"], ref.get("capability"), ref)
            case ["target"]:
                return self._member(chosen["target"], ref.get("capability"), ref)
            case ["target_capability"]:
                offers = {each["node"]: each.get("capability") for each in requirement.get("candidates", [])}
                name = chosen.get("capability") or requirement.get("capability") or offers.get(chosen["target"])
                return self._member(chosen["target"], name, ref) if name else None
        raise Unknown

    def _member(self, entity_id: str, capability: str | None, ref: Ref) -> Any:
        holder = self._entities.get(entity_id, {})
        observed: Any = self._state.get(entity_id, {})
        for part, name in (("capabilities", capability), ("interfaces", ref.get("interface"))):
            if name is not None:
                holder, observed = holder.get(part, {}).get(name, {}), observed.get(part, {}).get(name, {})
        if "allocation" in ref:
            raise Unknown
        if "artifact" in ref:
            artifact = holder.get("artifacts", {}).get(ref["artifact"])
            return artifact and {key: artifact[key] for key in ("file", "digest", "version") if key in artifact}
        name = ref["property"] if "property" in ref else ref["attribute"]
        for kind in ["properties"] if "property" in ref else ["attributes", "properties"]:
            if name in observed.get(kind, {}):
                return observed[kind][name]
            if name in holder.get(kind, {}):
                return self.present(holder[kind][name])
        if entity_id in self._entities:
            return None
        raise Unknown
