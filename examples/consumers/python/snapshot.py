"""The present values of a snapshot's slots, and of expressions over them."""

from functools import partial
from typing import Any, cast

from calls import apply
from ir_types import Call, Expr, Ir, Ref, Slot
from values import Fault, Unknown

# By its name, the entry at which each enclosing `for` is.
Items = dict[str, Any]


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
        return self._remembered(slot["expr"]) if "expr" in slot else slot.get("value")

    def exists(self, entity_id: str) -> bool:
        """Whether the service should have the entity now. A relationship comes and goes with its source."""
        entity = self._entities.get(entity_id, {})
        if "source" in entity:
            return self.exists(entity["source"])
        return "exists" not in entity or self._remembered(entity["exists"]) is True

    def target(self, requirement_id: str) -> str | None:
        """What fulfils an open requirement, if anything does."""
        target = self._state.get(requirement_id, {}).get("target")
        return target if target is not None and self.exists(requirement_id) and self.exists(target) else None

    def _remembered(self, expr: Expr) -> Any:
        if id(expr) not in self._results:
            self._results[id(expr)] = Fault("the value depends on itself")
            try:
                self._results[id(expr)] = self.evaluate(expr)
            except (Fault, Unknown) as error:
                self._results[id(expr)] = error
        if isinstance(result := self._results[id(expr)], Exception):
            raise result.with_traceback(None)
        return result

    def evaluate(self, expr: Expr, items: Items | None = None) -> Any:
        match cast(dict[str, Any], expr):
            case {"literal": value}:
                return value
            case {"ref": ref}:
                return self.read(ref)
            case {"input": name}:
                return self._given(f"input:{name}")
            case {"call": _}:
                return self._call(cast(Call, expr), items or {})
        raise Unknown

    def _given(self, key: str) -> Any:
        given = self._state.get(key, {})
        if "value" not in given:
            raise Unknown
        return given["value"]

    def _call(self, call: Call, items: Items) -> Any:
        evaluate = partial(self.evaluate, items=items)
        args = call["args"]
        match call["call"]:
            case "if":
                return evaluate(args[1] if evaluate(args[0]) is True else args[2])
            case "and" | "or":
                return self._connective(call["call"] == "or", args, items)
            case "keep":
                pairs = zip(args[::2], args[1::2], strict=True)
                return [evaluate(value) for condition, value in pairs if evaluate(condition) is True]
            case "coalesce":
                return next((value for value in map(evaluate, args) if value is not None), None)
            case "for":
                return self._comprehension(args, items)
            case "item":
                if (name := evaluate(args[0])) not in items:
                    raise Fault("no `for` has this name")
                return items[name]
            case "now":
                return self._given("clock")
        return apply(call["call"], call.get("as"), [evaluate(arg) for arg in args])

    def _comprehension(self, args: list[Expr], items: Items) -> list[Any] | None:
        name, entries = (self.evaluate(arg, items) for arg in args[:2])
        condition, value = args[2:]
        if entries is None:
            return None
        if not isinstance(entries, list):
            raise Fault("not a list")
        scopes = (items | {name: entry} for entry in entries)
        return [self.evaluate(value, scope) for scope in scopes if self.evaluate(condition, scope) is True]

    def _connective(self, decisive: bool, args: list[Expr], items: Items) -> bool | None:
        is_unset = is_unknown = False
        for arg in args:
            try:
                value = self.evaluate(arg, items)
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
        target = self.target(requirement["id"])
        if target is None:
            return None
        chosen = self._state[requirement["id"]]
        match ref.get("via", []):
            case []:
                return self._member(requirement["id"], None, ref)
            case ["source"]:
                return self._member(requirement["source"], ref.get("capability"), ref)
            case ["target"]:
                return self._member(target, ref.get("capability"), ref)
            case ["target_capability"]:
                offers = {each["node"]: each.get("capability") for each in requirement.get("candidates", [])}
                name = chosen.get("capability") or requirement.get("capability") or offers.get(target)
                return self._member(target, name, ref) if name else None
        raise Unknown

    def _member(self, entity_id: str, capability: str | None, ref: Ref) -> Any:
        if not self.exists(entity_id):
            return None
        if not ref.keys() & {"property", "attribute", "artifact", "allocation"}:
            return entity_id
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
