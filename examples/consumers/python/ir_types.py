# Generated from the JSON Schema of the IR by examples/consumers/generate. Do not edit.

from __future__ import annotations

from typing import Any, Literal, NotRequired, TypeAlias, TypedDict, Union


class SetStateActivity(TypedDict):
    set_state: str


Builtin: TypeAlias = Literal[
    "list",
    "map",
    "get",
    "if",
    "and",
    "or",
    "not",
    "xor",
    "equal",
    "greater_than",
    "greater_or_equal",
    "less_than",
    "less_or_equal",
    "valid_values",
    "matches",
    "has_prefix",
    "has_suffix",
    "contains",
    "has_entry",
    "has_key",
    "has_all_entries",
    "has_all_keys",
    "has_any_entry",
    "has_any_key",
    "length",
    "concat",
    "join",
    "token",
    "union",
    "intersection",
    "sum",
    "difference",
    "product",
    "quotient",
    "remainder",
    "round",
    "floor",
    "ceil",
    "for",
    "item",
    "keep",
    "total",
    "min",
    "max",
    "avg",
    "any",
    "all",
    "sort",
    "keys",
    "values",
    "merge",
    "without",
    "coalesce",
    "now",
    "shift",
    "elapsed",
]


class Candidate(TypedDict):
    capability: NotRequired[str]
    node: str


Concurrency: TypeAlias = Literal["concurrent", "serial"]


EventKind: TypeAlias = Literal[
    "declared",
    "notification",
    "external",
    "changed",
    "created",
    "deleted",
    "linked",
    "unlinked",
    "every",
    "at",
    "when",
]


class InputExpr(TypedDict):
    input: str


class MappingTarget(TypedDict):
    name: NotRequired[str]
    template: str


Mutability: TypeAlias = Literal["immutable", "configurable", "mutable"]


OpenReason: TypeAlias = Literal["external", "run-time", "mutable"]


Operand: TypeAlias = Literal["integer", "float", "version", "timestamp", "bytes"]


Replace: TypeAlias = Literal["create-first", "delete-first"]


class RequirementDefinition(TypedDict):
    capability_type: NotRequired[str]
    description: NotRequired[str]
    max: NotRequired[int]
    min: int
    node_type: NotRequired[str]
    relationship_type: NotRequired[str]


class RequirementMapping(TypedDict):
    count: NotRequired[int]
    requirement: str
    targets: NotRequired[list[MappingTarget]]


class Rollout(TypedDict):
    batch: int
    max_failures: int
    pause_ms: int


class Schedule(TypedDict):
    end_time: NotRequired[str]
    start_time: NotRequired[str]


class SourceDigest(TypedDict):
    digest: str
    path: str


class SourceLocation(TypedDict):
    column: int
    line: int
    path: str


class OutgoingStep(TypedDict):
    outgoing: str


class CapabilityStep(TypedDict):
    capability: str


class IndexStep(TypedDict):
    index: int


Step: TypeAlias = (
    Literal["source"]
    | Literal["target"]
    | Literal["target_capability"]
    | Literal["host"]
    | OutgoingStep
    | CapabilityStep
    | Literal["incoming"]
    | IndexStep
)


Value: TypeAlias = bool | float | str | list[Any] | dict[str, Any] | None


Variable: TypeAlias = Literal["value", "event", "inputs"]


class LiteralExpr(TypedDict):
    literal: Value


class VariableExpr(TypedDict):
    variable: Variable


class Manifest(TypedDict):
    compiler: str
    digest: NotRequired[str]
    sources: NotRequired[list[SourceDigest]]


class PartState(TypedDict):
    attributes: NotRequired[dict[str, Value]]
    properties: NotRequired[dict[str, Value]]


class Ref(TypedDict):
    allocation: NotRequired[str]
    artifact: NotRequired[str]
    attribute: NotRequired[str]
    capability: NotRequired[str]
    entity: NotRequired[str]
    interface: NotRequired[str]
    property: NotRequired[str]
    requirement: NotRequired[str]
    via: NotRequired[list[Step]]


class Repository(TypedDict):
    description: NotRequired[str]
    metadata: NotRequired[dict[str, Value]]
    url: str


class TimerState(TypedDict):
    due: NotRequired[str]
    fired: NotRequired[Value]


Transition = TypedDict(
    "Transition",
    {
        "from": Value,
        "to": list[Value],
    },
)


class ValueMapping(TypedDict):
    inner: NotRequired[Ref]
    outer: Ref
    parameter: NotRequired[str]
    value: NotRequired[Value]


class RefExpr(TypedDict):
    ref: Ref


class Ir(TypedDict):
    description: NotRequired[str]
    functions: NotRequired[dict[str, Function]]
    groups: NotRequired[list[Group]]
    inputs: NotRequired[dict[str, Definition]]
    invariants: NotRequired[dict[str, Invariant]]
    ir_version: str
    manifest: Manifest
    metadata: NotRequired[dict[str, Value]]
    nodes: NotRequired[list[Node]]
    open_requirements: NotRequired[list[OpenRequirement]]
    outputs: NotRequired[dict[str, Slot]]
    policies: NotRequired[list[Policy]]
    relationships: NotRequired[list[Relationship]]
    repositories: NotRequired[dict[str, Repository]]
    requires: NotRequired[list[str]]
    state: NotRequired[dict[str, EntityState]]
    substitution: NotRequired[Substitution]
    types: NotRequired[Types]
    workflows: NotRequired[dict[str, Workflow]]


class SetActivity(TypedDict):
    set: list[Assignment]


class EmitActivity(TypedDict):
    emit: Emit


class CallOperationActivity(TypedDict):
    call_operation: OperationCall


class DelegateActivity(TypedDict):
    delegate: WorkflowCall


class InlineActivity(TypedDict):
    inline: WorkflowCall


Activity: TypeAlias = (
    SetActivity | EmitActivity | CallOperationActivity | SetStateActivity | DelegateActivity | InlineActivity
)


class Applied(TypedDict):
    node: NotRequired[Node]
    relationship: NotRequired[Relationship]
    type_name: NotRequired[str]
    type_profile: NotRequired[str]


class Artifact(TypedDict):
    deploy_path: NotRequired[str]
    description: NotRequired[str]
    digest: NotRequired[str]
    file: str
    metadata: NotRequired[dict[str, Value]]
    properties: NotRequired[dict[str, Slot]]
    repository: NotRequired[str]
    type: NotRequired[str]
    version: NotRequired[str]


class Assignment(TypedDict):
    key: NotRequired[Expr]
    path: NotRequired[list[Value]]
    to: Ref
    value: Expr


Call = TypedDict(
    "Call",
    {
        "args": list["Expr"],
        "as": NotRequired[Operand],
        "call": Builtin,
    },
)


class Capability(TypedDict):
    attributes: NotRequired[dict[str, Slot]]
    directives: NotRequired[list[str]]
    properties: NotRequired[dict[str, Slot]]
    type: str


class CapabilityDefinition(TypedDict):
    attributes: NotRequired[dict[str, Definition]]
    description: NotRequired[str]
    metadata: NotRequired[dict[str, Value]]
    properties: NotRequired[dict[str, Definition]]
    type: str


class Definition(TypedDict):
    default: NotRequired[Value]
    description: NotRequired[str]
    entry_schema: NotRequired[Schema]
    fields: NotRequired[dict[str, Definition]]
    key_schema: NotRequired[Schema]
    metadata: NotRequired[dict[str, Value]]
    mutability: NotRequired[Mutability]
    required: NotRequired[bool]
    sensitive: NotRequired[bool]
    status: NotRequired[str]
    transitions: NotRequired[list[Transition]]
    type: str
    validation: NotRequired[list[Expr]]
    value: NotRequired[Value]


class Emit(TypedDict):
    event: str
    payload: NotRequired[dict[str, Expr]]
    to: NotRequired[list[str]]
    to_open: NotRequired[list[Ref]]


class EntityState(TypedDict):
    applied: NotRequired[Applied]
    attributes: NotRequired[dict[str, Value]]
    bound: NotRequired[dict[str, str]]
    capabilities: NotRequired[dict[str, PartState]]
    capability: NotRequired[str]
    creating: NotRequired[list[str]]
    deleting: NotRequired[list[str]]
    interfaces: NotRequired[dict[str, PartState]]
    missing: NotRequired[bool]
    package: NotRequired[str]
    pending: NotRequired[dict[str, Value]]
    properties: NotRequired[dict[str, Value]]
    retired: NotRequired[int]
    target: NotRequired[str]
    timers: NotRequired[dict[str, TimerState]]
    uncertain: NotRequired[list[str]]
    value: NotRequired[Value]
    version: NotRequired[str]


class Event(TypedDict):
    duration_ms: NotRequired[int]
    expr: NotRequired[Expr]
    interface: NotRequired[str]
    kind: EventKind
    name: NotRequired[str]
    payload: NotRequired[dict[str, Definition]]
    subject: NotRequired[Ref]


class EventDefinition(TypedDict):
    description: NotRequired[str]
    payload: NotRequired[dict[str, Definition]]


Expr: TypeAlias = Union[LiteralExpr, RefExpr, InputExpr, VariableExpr, Call, "FunctionCall"]


class Function(TypedDict):
    description: NotRequired[str]
    metadata: NotRequired[dict[str, Value]]
    signatures: NotRequired[list[Signature]]


class FunctionCall(TypedDict):
    args: list[Expr]
    function: str


class Group(TypedDict):
    attributes: NotRequired[dict[str, Slot]]
    description: NotRequired[str]
    id: str
    interfaces: NotRequired[dict[str, Interface]]
    members: NotRequired[list[str]]
    metadata: NotRequired[dict[str, Value]]
    name: str
    properties: NotRequired[dict[str, Slot]]
    type: str


class Handler(TypedDict):
    action: list[Activity]
    concurrency: Concurrency
    condition: NotRequired[Expr]
    description: NotRequired[str]
    evaluations: NotRequired[int]
    event: Event
    immediate: NotRequired[bool]
    location: NotRequired[SourceLocation]
    metadata: NotRequired[dict[str, Value]]
    method: NotRequired[str]
    on_failure: NotRequired[list[Activity]]
    period: NotRequired[float]
    reads: NotRequired[list[Ref]]
    schedule: NotRequired[Schedule]
    writes: NotRequired[list[Ref]]


class Implementation(TypedDict):
    dependencies: NotRequired[list[Artifact]]
    host: NotRequired[str]
    primary: NotRequired[Artifact]
    timeout: NotRequired[int]


class Interface(TypedDict):
    attributes: NotRequired[dict[str, Slot]]
    notifications: NotRequired[dict[str, Operation]]
    operations: NotRequired[dict[str, Operation]]
    type: NotRequired[str]


class Invariant(TypedDict):
    condition: Expr
    location: NotRequired[SourceLocation]


class Node(TypedDict):
    artifacts: NotRequired[dict[str, Artifact]]
    attributes: NotRequired[dict[str, Slot]]
    capabilities: NotRequired[dict[str, Capability]]
    depends_on: NotRequired[list[str]]
    description: NotRequired[str]
    directives: NotRequired[list[str]]
    exists: NotRequired[Expr]
    filter: NotRequired[Expr]
    handlers: NotRequired[dict[str, Handler]]
    id: str
    index: int
    interfaces: NotRequired[dict[str, Interface]]
    invariants: NotRequired[dict[str, Invariant]]
    location: NotRequired[SourceLocation]
    metadata: NotRequired[dict[str, Value]]
    moved_from: NotRequired[str]
    parent: NotRequired[str]
    properties: NotRequired[dict[str, Slot]]
    protect: NotRequired[bool]
    replace: NotRequired[Replace]
    rollout: NotRequired[Rollout]
    template: str
    type: str


class OpenRequirement(TypedDict):
    allocation: NotRequired[dict[str, Expr]]
    attributes: NotRequired[dict[str, Slot]]
    candidates: NotRequired[list[Candidate]]
    capability: NotRequired[str]
    capability_type: NotRequired[str]
    directives: NotRequired[list[str]]
    filter: NotRequired[Expr]
    handlers: NotRequired[dict[str, Handler]]
    hosting: NotRequired[bool]
    id: str
    index: int
    interfaces: NotRequired[dict[str, Interface]]
    node_type: NotRequired[str]
    optional: NotRequired[bool]
    properties: NotRequired[dict[str, Slot]]
    reads: NotRequired[list[Ref]]
    reason: OpenReason
    requirement: str
    source: str
    type: NotRequired[str]


class Operation(TypedDict):
    implementation: NotRequired[Implementation]
    inputs: NotRequired[dict[str, Slot]]
    outputs: NotRequired[dict[str, Output]]


class OperationCall(TypedDict):
    entity: str
    inputs: NotRequired[dict[str, Expr]]
    interface: str
    operation: str


class OperationDefinition(TypedDict):
    description: NotRequired[str]
    inputs: NotRequired[dict[str, Definition]]
    outputs: NotRequired[dict[str, Definition]]


class Output(TypedDict):
    entry_schema: NotRequired[Schema]
    key_schema: NotRequired[Schema]
    path: NotRequired[list[Value]]
    to: NotRequired[Ref]
    type: str


class Policy(TypedDict):
    description: NotRequired[str]
    groups: NotRequired[list[str]]
    handlers: NotRequired[dict[str, Handler]]
    id: str
    metadata: NotRequired[dict[str, Value]]
    name: str
    properties: NotRequired[dict[str, Slot]]
    targets: NotRequired[list[str]]
    type: str


class Relationship(TypedDict):
    allocation: NotRequired[dict[str, Value]]
    attributes: NotRequired[dict[str, Slot]]
    capability: NotRequired[str]
    description: NotRequired[str]
    handlers: NotRequired[dict[str, Handler]]
    hosting: NotRequired[bool]
    id: str
    index: NotRequired[int]
    interfaces: NotRequired[dict[str, Interface]]
    metadata: NotRequired[dict[str, Value]]
    properties: NotRequired[dict[str, Slot]]
    requirement: str
    source: str
    target: str
    type: NotRequired[str]


class Schema(TypedDict):
    entry_schema: NotRequired[Schema]
    fields: NotRequired[dict[str, Definition]]
    key_schema: NotRequired[Schema]
    type: str
    validation: NotRequired[list[Expr]]


class Signature(TypedDict):
    arguments: NotRequired[list[Schema]]
    implementation: NotRequired[Implementation]
    optional_arguments: NotRequired[list[Schema]]
    result: NotRequired[Schema]
    variadic: NotRequired[bool]


class Slot(TypedDict):
    description: NotRequired[str]
    entry_schema: NotRequired[Schema]
    expr: NotRequired[Expr]
    key_schema: NotRequired[Schema]
    mutability: NotRequired[Mutability]
    sensitive: NotRequired[bool]
    type: str
    value: NotRequired[Value]


class Substitution(TypedDict):
    attributes: NotRequired[list[ValueMapping]]
    capabilities: NotRequired[dict[str, MappingTarget]]
    filter: NotRequired[Expr]
    interfaces: NotRequired[dict[str, dict[str, str]]]
    node_type: str
    properties: NotRequired[list[ValueMapping]]
    requirements: NotRequired[list[RequirementMapping]]


class Type(TypedDict):
    ancestors: NotRequired[list[str]]
    attributes: NotRequired[dict[str, Definition]]
    base: NotRequired[str]
    capabilities: NotRequired[dict[str, CapabilityDefinition]]
    description: NotRequired[str]
    entry_schema: NotRequired[Schema]
    events: NotRequired[dict[str, EventDefinition]]
    file_extensions: NotRequired[list[str]]
    interfaces: NotRequired[dict[str, str]]
    key_schema: NotRequired[Schema]
    location: NotRequired[SourceLocation]
    metadata: NotRequired[dict[str, Value]]
    mime_type: NotRequired[str]
    name: NotRequired[str]
    notifications: NotRequired[dict[str, OperationDefinition]]
    number: NotRequired[str]
    operations: NotRequired[dict[str, OperationDefinition]]
    profile: NotRequired[str]
    properties: NotRequired[dict[str, Definition]]
    requirements: NotRequired[dict[str, RequirementDefinition]]
    unit: NotRequired[str]
    units: NotRequired[dict[str, Value]]
    validation: NotRequired[list[Expr]]
    version: NotRequired[str]


class Types(TypedDict):
    artifact: NotRequired[dict[str, Type]]
    capability: NotRequired[dict[str, Type]]
    data: NotRequired[dict[str, Type]]
    group: NotRequired[dict[str, Type]]
    interface: NotRequired[dict[str, Type]]
    node: NotRequired[dict[str, Type]]
    policy: NotRequired[dict[str, Type]]
    relationship: NotRequired[dict[str, Type]]


class Workflow(TypedDict):
    description: NotRequired[str]
    implementation: NotRequired[Implementation]
    inputs: NotRequired[dict[str, Definition]]
    metadata: NotRequired[dict[str, Value]]
    outputs: NotRequired[dict[str, Output]]
    precondition: NotRequired[Expr]
    steps: NotRequired[dict[str, WorkflowStep]]


class WorkflowCall(TypedDict):
    inputs: NotRequired[dict[str, Expr]]
    workflow: str


class WorkflowStep(TypedDict):
    description: NotRequired[str]
    host: NotRequired[str]
    metadata: NotRequired[dict[str, Value]]
    on_failure: NotRequired[list[str]]
    on_success: NotRequired[list[str]]
    tasks: NotRequired[list[WorkflowTask]]


class WorkflowTask(TypedDict):
    activities: NotRequired[list[Activity]]
    condition: NotRequired[Expr]
    entity: str
