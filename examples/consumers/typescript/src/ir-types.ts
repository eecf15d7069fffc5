// Generated from the JSON Schema of the IR by examples/consumers/generate. Do not edit.

/**
 * Plain JSON. The type of the slot says how to read it.
 */
export type Value =
  | null
  | boolean
  | number
  | string
  | unknown[]
  | {
      [k: string]: unknown;
    };
/**
 * When a value may change.
 */
export type Mutability = "immutable" | "configurable" | "mutable";
/**
 * An expression. The document tells the forms apart by their keys.
 */
export type Expr = LiteralExpr | RefExpr | InputExpr | VariableExpr | Call | FunctionCall;
/**
 * One step along the graph, in a reference that only run time can follow.
 */
export type Step =
  "source" | "target" | "target_capability" | "host" | OutgoingStep | CapabilityStep | "incoming" | IndexStep;
/**
 * A value that the place of an expression supplies.
 */
export type Variable = "value" | "event" | "inputs";
/**
 * What the operands of a call are, where their JSON form does not say it.
 */
export type Operand = "integer" | "float" | "version" | "timestamp" | "bytes";
/**
 * The closed set of built-in calls.
 */
export type Builtin =
  | "list"
  | "map"
  | "get"
  | "if"
  | "and"
  | "or"
  | "not"
  | "xor"
  | "equal"
  | "greater_than"
  | "greater_or_equal"
  | "less_than"
  | "less_or_equal"
  | "valid_values"
  | "matches"
  | "has_prefix"
  | "has_suffix"
  | "contains"
  | "has_entry"
  | "has_key"
  | "has_all_entries"
  | "has_all_keys"
  | "has_any_entry"
  | "has_any_key"
  | "length"
  | "concat"
  | "join"
  | "token"
  | "union"
  | "intersection"
  | "sum"
  | "difference"
  | "product"
  | "quotient"
  | "remainder"
  | "round"
  | "floor"
  | "ceil"
  | "for"
  | "item"
  | "keep"
  | "total"
  | "min"
  | "max"
  | "avg"
  | "any"
  | "all"
  | "sort"
  | "keys"
  | "values"
  | "merge"
  | "without"
  | "coalesce"
  | "now"
  | "shift"
  | "elapsed";
/**
 * One thing that a handler or a workflow step does.
 */
export type Activity =
  SetActivity | EmitActivity | CallOperationActivity | SetStateActivity | DelegateActivity | InlineActivity;
/**
 * Whether a handler may overlap with others.
 */
export type Concurrency = "concurrent" | "serial";
/**
 * What raises an event.
 */
export type EventKind =
  | "declared"
  | "notification"
  | "external"
  | "changed"
  | "created"
  | "deleted"
  | "linked"
  | "unlinked"
  | "every"
  | "at"
  | "when";
/**
 * In which order a node is replaced.
 */
export type Replace = "create-first" | "delete-first";
/**
 * Why a requirement is open.
 */
export type OpenReason = "external" | "run-time" | "mutable";

/**
 * A compiled service. With `state`, it is a snapshot.
 */
export interface Ir {
  /**
   * The service's description.
   */
  description?: string;
  /**
   * The declared functions in use, by id.
   */
  functions?: {
    [k: string]: Function;
  };
  /**
   * Named sets of nodes.
   */
  groups?: Group[];
  /**
   * The service's inputs. One without a `value` is open: it gets its value at run time.
   */
  inputs?: {
    [k: string]: Definition;
  };
  /**
   * What must hold of the service, by name. They need the feature `invariants`.
   */
  invariants?: {
    [k: string]: Invariant;
  };
  /**
   * `MAJOR.MINOR`. Readers refuse an unknown major version, and skip unknown fields.
   */
  ir_version: string;
  /**
   * What the document was made from.
   */
  manifest: Manifest;
  /**
   * The metadata of the entry file and of its service template.
   */
  metadata?: {
    [k: string]: Value;
  };
  /**
   * Every node instance, each after all that it depends on.
   */
  nodes?: Node[];
  /**
   * The requirements that only run time can fulfil.
   */
  open_requirements?: OpenRequirement[];
  /**
   * The service's outputs.
   */
  outputs?: {
    [k: string]: Slot;
  };
  /**
   * Policies, in the order of the template.
   */
  policies?: Policy[];
  /**
   * Every relationship between two nodes.
   */
  relationships?: Relationship[];
  /**
   * The repositories that artifacts name, by id.
   */
  repositories?: {
    [k: string]: Repository;
  };
  /**
   * Since 2.0: the features that the document uses, by name. Readers refuse one that they do not know.
   */
  requires?: string[];
  /**
   * What an orchestrator observed. It is outside the digest.
   */
  state?: {
    [k: string]: EntityState;
  };
  /**
   * How this service stands in for one node of another service.
   */
  substitution?: Substitution;
  /**
   * The types in use, flattened.
   */
  types?: Types;
  /**
   * Imperative workflows, by name.
   */
  workflows?: {
    [k: string]: Workflow;
  };
}
/**
 * A declared function. The orchestrator runs it.
 */
export interface Function {
  /**
   * The author's description.
   */
  description?: string;
  /**
   * The author's metadata. Since 1.1.
   */
  metadata?: {
    [k: string]: Value;
  };
  /**
   * The first that fits the arguments applies.
   */
  signatures?: Signature[];
}
/**
 * One way to call a declared function.
 */
export interface Signature {
  /**
   * The arguments that every call has.
   */
  arguments?: Schema[];
  /**
   * What computes it.
   */
  implementation?: Implementation;
  /**
   * The arguments that may follow.
   */
  optional_arguments?: Schema[];
  /**
   * The type of the result. Without it, any.
   */
  result?: Schema;
  /**
   * Whether the last argument may repeat.
   */
  variadic?: boolean;
}
/**
 * The type of a key, an entry, an argument or a result.
 */
export interface Schema {
  /**
   * Of a list or map: the type of its entries. The default is that of the data type, or else `any`.
   */
  entry_schema?: Schema;
  /**
   * Definitions that take the place of the data type's fields of the same name. Since 1.1.
   */
  fields?: {
    [k: string]: Definition;
  };
  /**
   * Of a map: the type of its keys. The default is that of the data type, or else `string`.
   */
  key_schema?: Schema;
  /**
   * A built-in data type, or an id in `types.data`.
   */
  type: string;
  /**
   * Conditions that a value meets, besides those of the data type.
   */
  validation?: Expr[];
}
/**
 * A property, attribute, field, parameter or input, as declared.
 */
export interface Definition {
  /**
   * What a value that arrives at run time falls back on. Values in the document have their defaults filled in.
   */
  default?: Value;
  /**
   * The author's description.
   */
  description?: string;
  /**
   * Of a list or map: the type of its entries.
   */
  entry_schema?: Schema;
  /**
   * Definitions that take the place of the data type's fields of the same name. Since 1.1.
   */
  fields?: {
    [k: string]: Definition;
  };
  /**
   * Of a map: the type of its keys.
   */
  key_schema?: Schema;
  /**
   * The author's metadata.
   */
  metadata?: {
    [k: string]: Value;
  };
  /**
   * When the value may change. A field of a data type that states none follows the slot that holds it.
   */
  mutability?: Mutability;
  /**
   * Whether it must have a value.
   */
  required?: boolean;
  /**
   * Whether the value is a secret. A sensitive input has no `value` or `default`.
   */
  sensitive?: boolean;
  /**
   * How far it can be relied on, such as `experimental` or `deprecated`. Since 1.1.
   */
  status?: string;
  /**
   * Of an attribute: the only changes that it may make. They need the feature `transitions`.
   */
  transitions?: Transition[];
  /**
   * A built-in data type, or an id in `types.data`.
   */
  type: string;
  /**
   * Conditions that a value meets, besides those of the data type.
   */
  validation?: Expr[];
  /**
   * Of an input: the value that the service was compiled with.
   */
  value?: Value;
}
/**
 * The values that may follow one value of an attribute. The same value again is always fine.
 */
export interface Transition {
  /**
   * The present value.
   */
  from: Value;
  /**
   * Those that may follow.
   */
  to: Value[];
}
/**
 * A constant.
 */
export interface LiteralExpr {
  literal: Value;
}
/**
 * The present value of a slot.
 */
export interface RefExpr {
  ref: Ref;
}
/**
 * Names a slot or an artifact: where to start, how to go on, and the member to read there. Past an open requirement it may name no member. It then gives the id of the node that it leads to, which needs the feature `collections`. With neither `entity` nor `requirement`, it starts at the entity that is being checked or queried.
 */
export interface Ref {
  /**
   * Read what is left of this capability property after all allocations.
   */
  allocation?: string;
  /**
   * Read this artifact, as a map of `digest`, `version` and `file`.
   */
  artifact?: string;
  /**
   * Read this attribute, or the property of that name if there is no such attribute.
   */
  attribute?: string;
  /**
   * The member belongs to this capability of the node.
   */
  capability?: string;
  /**
   * Start at this entity.
   */
  entity?: string;
  /**
   * The member belongs to this interface of the entity.
   */
  interface?: string;
  /**
   * Read this property.
   */
  property?: string;
  /**
   * Start at the relationship that fulfils this open requirement. Until one does, the value is unset.
   */
  requirement?: string;
  /**
   * The steps from there. A reference that starts at an entity has none.
   */
  via?: Step[];
}
/**
 * From a node to its relationships of that requirement.
 */
export interface OutgoingStep {
  outgoing: string;
}
/**
 * From a node to its capability of that name.
 */
export interface CapabilityStep {
  capability: string;
}
/**
 * Keeps one of the relationships that the step before gave. Without it, the reference gives a list.
 */
export interface IndexStep {
  index: number;
}
/**
 * The value of an open input.
 */
export interface InputExpr {
  input: string;
}
/**
 * A value that the place of the expression supplies.
 */
export interface VariableExpr {
  variable: Variable;
}
/**
 * A built-in call.
 */
export interface Call {
  /**
   * Its arguments.
   */
  args: Expr[];
  /**
   * What the operands, or their entries, are.
   */
  as?: Operand;
  /**
   * Which one.
   */
  call: Builtin;
}
/**
 * A call of a function that the orchestrator provides.
 */
export interface FunctionCall {
  /**
   * Its arguments.
   */
  args: Expr[];
  /**
   * An id in `functions`, or the name of a function that nothing declares.
   */
  function: string;
}
/**
 * The files that implement an operation, a notification, a workflow or a function.
 */
export interface Implementation {
  /**
   * The files that it needs.
   */
  dependencies?: Artifact[];
  /**
   * Where it runs: `SELF`, `HOST`, `SOURCE`, `TARGET` or `ORCHESTRATOR`.
   */
  host?: string;
  /**
   * The file that runs.
   */
  primary?: Artifact;
  /**
   * How long it may take, in seconds.
   */
  timeout?: number;
}
/**
 * A file that belongs to a node or implements an operation.
 */
export interface Artifact {
  /**
   * Where the file goes on the node.
   */
  deploy_path?: string;
  /**
   * The author's description.
   */
  description?: string;
  /**
   * `sha256:…` of the file at compile time, or `ALGORITHM:CHECKSUM` as the author states it. Without it, unknown.
   */
  digest?: string;
  /**
   * A URL, a path in `repository`, or a path from the root of the package.
   */
  file: string;
  /**
   * The author's metadata.
   */
  metadata?: {
    [k: string]: Value;
  };
  /**
   * Its properties.
   */
  properties?: {
    [k: string]: Slot;
  };
  /**
   * An id in `repositories`.
   */
  repository?: string;
  /**
   * An id in `types.artifact`.
   */
  type?: string;
  /**
   * The author's version of the file.
   */
  version?: string;
}
/**
 * A property, attribute, operation input or output. It has a `value`, an `expr`, or neither: then it is unset.
 */
export interface Slot {
  /**
   * Of an output: the author's description.
   */
  description?: string;
  /**
   * Of a list or map: the type of its entries.
   */
  entry_schema?: Schema;
  /**
   * What only run time can know. A property follows it; an attribute starts with it.
   */
  expr?: Expr;
  /**
   * Of a map: the type of its keys.
   */
  key_schema?: Schema;
  /**
   * Stated for every property and attribute.
   */
  mutability?: Mutability;
  /**
   * Whether the value derives from a secret. It must not be shown or stored.
   */
  sensitive?: boolean;
  /**
   * A built-in data type, or an id in `types.data`.
   */
  type: string;
  /**
   * The value, with defaults filled in at every depth. Of an attribute: its initial value.
   */
  value?: Value;
}
/**
 * A named set of nodes.
 */
export interface Group {
  /**
   * Its attributes.
   */
  attributes?: {
    [k: string]: Slot;
  };
  /**
   * The author's description.
   */
  description?: string;
  /**
   * Unique among all entities. Treat it as opaque.
   */
  id: string;
  /**
   * Its interfaces.
   */
  interfaces?: {
    [k: string]: Interface;
  };
  /**
   * The ids of its nodes.
   */
  members?: string[];
  /**
   * The author's metadata.
   */
  metadata?: {
    [k: string]: Value;
  };
  /**
   * The group's name.
   */
  name: string;
  /**
   * Its properties.
   */
  properties?: {
    [k: string]: Slot;
  };
  /**
   * An id in `types.group`.
   */
  type: string;
}
/**
 * An interface of an entity.
 */
export interface Interface {
  /**
   * Its own state.
   */
  attributes?: {
    [k: string]: Slot;
  };
  /**
   * What can arrive.
   */
  notifications?: {
    [k: string]: Operation;
  };
  /**
   * What can be called.
   */
  operations?: {
    [k: string]: Operation;
  };
  /**
   * An id in `types.interface`, unless the template names no type.
   */
  type?: string;
}
/**
 * An operation or notification.
 */
export interface Operation {
  /**
   * What runs. Without it, the orchestrator supplies the behaviour, or there is none.
   */
  implementation?: Implementation;
  /**
   * What it takes, the interface's own inputs included.
   */
  inputs?: {
    [k: string]: Slot;
  };
  /**
   * What it gives.
   */
  outputs?: {
    [k: string]: Output;
  };
}
/**
 * A value that an operation, a notification or a workflow gives.
 */
export interface Output {
  /**
   * Of a list or map: the type of its entries.
   */
  entry_schema?: Schema;
  /**
   * Of a map: the type of its keys.
   */
  key_schema?: Schema;
  /**
   * The keys and indexes that lead to the part of the attribute that is written.
   */
  path?: Value[];
  /**
   * The attribute that stores it. For a notification, a handler of the entity does this write.
   */
  to?: Ref;
  /**
   * A built-in data type, or an id in `types.data`.
   */
  type: string;
}
/**
 * A condition that is not false whenever events have settled.
 */
export interface Invariant {
  /**
   * The condition.
   */
  condition: Expr;
  /**
   * Where it is declared.
   */
  location?: SourceLocation;
}
/**
 * A place in a source file.
 */
export interface SourceLocation {
  /**
   * From 1, in characters.
   */
  column: number;
  /**
   * From 1.
   */
  line: number;
  /**
   * The file, as `manifest.sources` names it.
   */
  path: string;
}
/**
 * What the document was made from.
 */
export interface Manifest {
  /**
   * The compiler's name and version.
   */
  compiler: string;
  /**
   * `sha256:` and the hexadecimal SHA-256 of the document's RFC 8785 form, without `state` and this field.
   */
  digest?: string;
  /**
   * Every TOSCA file that was read, the entry file first. Built-in profiles are not listed.
   */
  sources?: SourceDigest[];
}
/**
 * One source file.
 */
export interface SourceDigest {
  /**
   * `sha256:` and the hexadecimal SHA-256 of the text as UTF-8, with line feeds and no byte-order mark.
   */
  digest: string;
  /**
   * A URL, or a path from the root of the package: the CSAR's root, or the entry file's folder.
   */
  path: string;
}
/**
 * One instance of a node template.
 */
export interface Node {
  /**
   * Its files.
   */
  artifacts?: {
    [k: string]: Artifact;
  };
  /**
   * Its attributes. A name that is also a property's is a slot of its own.
   */
  attributes?: {
    [k: string]: Slot;
  };
  /**
   * What other nodes can require of it.
   */
  capabilities?: {
    [k: string]: Capability;
  };
  /**
   * The nodes that must exist first. They come earlier in `nodes`.
   */
  depends_on?: string[];
  /**
   * The author's description.
   */
  description?: string;
  /**
   * `select`: the node exists elsewhere. `substitute`: another service provides it. None, or `create`: it is created.
   */
  directives?: string[];
  /**
   * The node exists only while this is true, and so do its relationships. It needs the feature `exists`.
   */
  exists?: Expr;
  /**
   * Of a selected node: must hold for the node that is chosen, which its own id stands for.
   */
  filter?: Expr;
  /**
   * What it does on which event.
   */
  handlers?: {
    [k: string]: Handler;
  };
  /**
   * Unique among all entities. Treat it as opaque.
   */
  id: string;
  /**
   * Which of the template's instances this is, from 0.
   */
  index: number;
  /**
   * Its operations, notifications and interface state.
   */
  interfaces?: {
    [k: string]: Interface;
  };
  /**
   * What must hold of it while it exists, by name. They need the feature `invariants`.
   */
  invariants?: {
    [k: string]: Invariant;
  };
  /**
   * Where its template is declared.
   */
  location?: SourceLocation;
  /**
   * The author's metadata.
   */
  metadata?: {
    [k: string]: Value;
  };
  /**
   * The name that its template had in an earlier revision. Since 1.1.
   */
  moved_from?: string;
  /**
   * The substituted node that this one is a part of.
   */
  parent?: string;
  /**
   * Its properties.
   */
  properties?: {
    [k: string]: Slot;
  };
  /**
   * Whether a plan that deletes or replaces it is refused. Since 1.1.
   */
  protect?: boolean;
  /**
   * The default is `create-first`.
   */
  replace?: Replace;
  /**
   * How one change spreads over the instances of its template.
   */
  rollout?: Rollout;
  /**
   * The node template's name.
   */
  template: string;
  /**
   * An id in `types.node`.
   */
  type: string;
}
/**
 * A capability of a node.
 */
export interface Capability {
  /**
   * Its attributes.
   */
  attributes?: {
    [k: string]: Slot;
  };
  /**
   * Where relationships to it may come from: `internal`, `external`.
   */
  directives?: string[];
  /**
   * Its properties.
   */
  properties?: {
    [k: string]: Slot;
  };
  /**
   * An id in `types.capability`.
   */
  type: string;
}
/**
 * What an entity does on an event.
 */
export interface Handler {
  /**
   * Run in order.
   */
  action: Activity[];
  /**
   * Whether it may overlap with others.
   */
  concurrency: Concurrency;
  /**
   * The action runs only if this is true.
   */
  condition?: Expr;
  /**
   * The author's description.
   */
  description?: string;
  /**
   * How many evaluations over the period must hold. Since 1.1.
   */
  evaluations?: number;
  /**
   * What starts it.
   */
  event: Event;
  /**
   * Whether it runs at once, whatever the `rollout` of its node. It needs the feature `immediate`.
   */
  immediate?: boolean;
  /**
   * Where it is declared.
   */
  location?: SourceLocation;
  /**
   * The author's metadata. Since 1.1.
   */
  metadata?: {
    [k: string]: Value;
  };
  /**
   * The statistic that combines the evaluations, such as `average`. Since 1.1.
   */
  method?: string;
  /**
   * Run when an operation of the action fails.
   */
  on_failure?: Activity[];
  /**
   * The time over which `condition` is evaluated, in seconds. Since 1.1.
   */
  period?: number;
  /**
   * Every slot and artifact that it names, in the inputs of the operations that it calls too.
   */
  reads?: Ref[];
  /**
   * Events outside this time start nothing. Since 1.1.
   */
  schedule?: Schedule;
  /**
   * Every attribute that it may write, through the outputs of the operations that it calls too.
   */
  writes?: Ref[];
}
/**
 * Evaluates every value, then writes them.
 */
export interface SetActivity {
  set: Assignment[];
}
/**
 * One write.
 */
export interface Assignment {
  /**
   * Only the entry of the map with this key is written, and an unset value removes it. It needs the feature `collections`.
   */
  key?: Expr;
  /**
   * The keys and indexes that lead to the part of the attribute that is written.
   */
  path?: Value[];
  /**
   * The attribute.
   */
  to: Ref;
  /**
   * Its new value.
   */
  value: Expr;
}
/**
 * Queues an event.
 */
export interface EmitActivity {
  emit: Emit;
}
/**
 * An event that a handler sends.
 */
export interface Emit {
  /**
   * An event that the type of every receiver declares.
   */
  event: string;
  /**
   * The fields that it carries.
   */
  payload?: {
    [k: string]: Expr;
  };
  /**
   * The ids of the receivers.
   */
  to?: string[];
  /**
   * More receivers, past open requirements: references that name no member.
   */
  to_open?: Ref[];
}
/**
 * Calls an operation.
 */
export interface CallOperationActivity {
  call_operation: OperationCall;
}
/**
 * A call of an operation.
 */
export interface OperationCall {
  /**
   * The entity that has the interface.
   */
  entity: string;
  /**
   * These replace the operation's own inputs of the same name.
   */
  inputs?: {
    [k: string]: Expr;
  };
  /**
   * The interface's name.
   */
  interface: string;
  /**
   * The operation's name.
   */
  operation: string;
}
/**
 * Sets the lifecycle state that the orchestrator keeps for the entity.
 */
export interface SetStateActivity {
  set_state: string;
}
/**
 * Runs a workflow that the orchestrator provides.
 */
export interface DelegateActivity {
  delegate: WorkflowCall;
}
/**
 * A call of a workflow.
 */
export interface WorkflowCall {
  /**
   * Its inputs.
   */
  inputs?: {
    [k: string]: Expr;
  };
  /**
   * The workflow's name.
   */
  workflow: string;
}
/**
 * Runs one of `workflows`.
 */
export interface InlineActivity {
  inline: WorkflowCall;
}
/**
 * The event that starts a handler.
 */
export interface Event {
  /**
   * Of `every`: the period. Of `when`: how long the condition must hold, if that is more than 0.
   */
  duration_ms?: number;
  /**
   * Of `at`: the timestamp. Of `when`: the condition.
   */
  expr?: Expr;
  /**
   * Of a notification: its interface.
   */
  interface?: string;
  /**
   * What raises it.
   */
  kind: EventKind;
  /**
   * The event, notification or requirement.
   */
  name?: string;
  /**
   * The fields of the variable `event`.
   */
  payload?: {
    [k: string]: Definition;
  };
  /**
   * Of a change: the slot or artifact.
   */
  subject?: Ref;
}
/**
 * When a handler is active. An end that is left out is open.
 */
export interface Schedule {
  /**
   * A timestamp.
   */
  end_time?: string;
  /**
   * A timestamp.
   */
  start_time?: string;
}
/**
 * How one change spreads over the instances of a template.
 */
export interface Rollout {
  /**
   * How many instances change together: at least 1. A percentage is already worked out.
   */
  batch: number;
  /**
   * How many instances may fail in all. After one more, later batches are held back.
   */
  max_failures: number;
  /**
   * The time between two batches, in milliseconds.
   */
  pause_ms: number;
}
/**
 * One relationship whose target only run time can choose. Once it is fulfilled, the relationship has this id. The open requirements of one source and name take different targets.
 */
export interface OpenRequirement {
  /**
   * How much it takes of each property of the target's capability.
   */
  allocation?: {
    [k: string]: Expr;
  };
  /**
   * The relationship's attributes.
   */
  attributes?: {
    [k: string]: Slot;
  };
  /**
   * The nodes of this service that fit but for `filter`, in the order in which to try them.
   */
  candidates?: Candidate[];
  /**
   * The target's capability has this name.
   */
  capability?: string;
  /**
   * The target's capability has this type, or one derived from it.
   */
  capability_type?: string;
  /**
   * Where to look for a target, in order: `internal`, `external`.
   */
  directives?: string[];
  /**
   * Must be true of the target, which references through this requirement read.
   */
  filter?: Expr;
  /**
   * The relationship's handlers, which run while it is fulfilled.
   */
  handlers?: {
    [k: string]: Handler;
  };
  /**
   * Whether the source runs on the target.
   */
  hosting?: boolean;
  /**
   * Unique among all entities. Treat it as opaque.
   */
  id: string;
  /**
   * Which of the requirement's relationships this is, from 0.
   */
  index: number;
  /**
   * The relationship's interfaces.
   */
  interfaces?: {
    [k: string]: Interface;
  };
  /**
   * The target has this type, or one derived from it.
   */
  node_type?: string;
  /**
   * Whether the service is valid without it.
   */
  optional?: boolean;
  /**
   * The relationship's properties.
   */
  properties?: {
    [k: string]: Slot;
  };
  /**
   * What `filter` reads.
   */
  reads?: Ref[];
  /**
   * Why it is open.
   */
  reason: OpenReason;
  /**
   * The requirement's name.
   */
  requirement: string;
  /**
   * The node that has the requirement.
   */
  source: string;
  /**
   * An id in `types.relationship`, unless the template names no type.
   */
  type?: string;
}
/**
 * A node that may fulfil an open requirement.
 */
export interface Candidate {
  /**
   * Its capability that fits.
   */
  capability?: string;
  /**
   * The node's id.
   */
  node: string;
}
/**
 * A policy. Its triggers are handlers of the nodes that it targets.
 */
export interface Policy {
  /**
   * The author's description.
   */
  description?: string;
  /**
   * The ids of the groups that it applies to.
   */
  groups?: string[];
  /**
   * Its triggers, when it targets no node.
   */
  handlers?: {
    [k: string]: Handler;
  };
  /**
   * Unique among all entities. Treat it as opaque.
   */
  id: string;
  /**
   * The author's metadata.
   */
  metadata?: {
    [k: string]: Value;
  };
  /**
   * The policy's name.
   */
  name: string;
  /**
   * Its properties.
   */
  properties?: {
    [k: string]: Slot;
  };
  /**
   * The ids of the nodes that it applies to, the members of `groups` included.
   */
  targets?: string[];
  /**
   * An id in `types.policy`.
   */
  type: string;
}
/**
 * A fulfilled requirement.
 */
export interface Relationship {
  /**
   * How much it takes of each property of the target's capability.
   */
  allocation?: {
    [k: string]: Value;
  };
  /**
   * Its attributes.
   */
  attributes?: {
    [k: string]: Slot;
  };
  /**
   * The target's capability, unless the requirement asks for none.
   */
  capability?: string;
  /**
   * The author's description.
   */
  description?: string;
  /**
   * What it does on which event.
   */
  handlers?: {
    [k: string]: Handler;
  };
  /**
   * Whether the source runs on the target, and so is replaced with it.
   */
  hosting?: boolean;
  /**
   * Unique among all entities. Treat it as opaque.
   */
  id: string;
  /**
   * Which of the requirement's relationships this is, from 0.
   */
  index?: number;
  /**
   * Its operations, notifications and interface state.
   */
  interfaces?: {
    [k: string]: Interface;
  };
  /**
   * The author's metadata.
   */
  metadata?: {
    [k: string]: Value;
  };
  /**
   * Its properties.
   */
  properties?: {
    [k: string]: Slot;
  };
  /**
   * The requirement's name.
   */
  requirement: string;
  /**
   * The node that has the requirement.
   */
  source: string;
  /**
   * The node that fulfils it.
   */
  target: string;
  /**
   * An id in `types.relationship`, unless the template names no type.
   */
  type?: string;
}
/**
 * A place that holds artifacts.
 */
export interface Repository {
  /**
   * The author's description.
   */
  description?: string;
  /**
   * The author's metadata.
   */
  metadata?: {
    [k: string]: Value;
  };
  /**
   * The address, with no credentials.
   */
  url: string;
}
/**
 * What was observed of one entity, open requirement or open input.
 */
export interface EntityState {
  /**
   * The definition that the instance really has, when a run stopped before it got that of the document. The values of this entry belong to that definition.
   */
  applied?: Applied;
  /**
   * Its attributes.
   */
  attributes?: {
    [k: string]: Value;
  };
  /**
   * With `applied`: for an id in that definition, the key of the instance that it means, which may be gone. An id that is not listed means the instance that retired with this one or next, or else the present one.
   */
  bound?: {
    [k: string]: string;
  };
  /**
   * The state of its capabilities.
   */
  capabilities?: {
    [k: string]: PartState;
  };
  /**
   * Of an open requirement: the target's capability.
   */
  capability?: string;
  /**
   * Present while its creation is unfinished: what has succeeded, as `INTERFACE.OPERATION` or `handlers.NAME`.
   */
  creating?: string[];
  /**
   * Present while its deletion is unfinished: what has succeeded, in the same form.
   */
  deleting?: string[];
  /**
   * The state of its interfaces.
   */
  interfaces?: {
    [k: string]: PartState;
  };
  /**
   * Whether it does not exist.
   */
  missing?: boolean;
  /**
   * Where the orchestrator found the files of its operations.
   */
  package?: string;
  /**
   * Its handlers that a change of another entity has triggered and that have yet to succeed, each with the old value that the event carries.
   */
  pending?: {
    [k: string]: Value;
  };
  /**
   * Its properties. One that differs from the document has drifted.
   */
  properties?: {
    [k: string]: Value;
  };
  /**
   * Of an `old:` instance: it, or an end of it, has a successor, so it can only be deleted. The number counts the runs that left such instances behind: those with one number belong together.
   */
  retired?: number;
  /**
   * Of an open requirement: the id of the node that fulfils it, or the orchestrator's name for one outside.
   */
  target?: string;
  /**
   * Its running timers, by the name of their handler.
   */
  timers?: {
    [k: string]: TimerState;
  };
  /**
   * Paths, as a plan names them, that must be applied again whatever their value: an update of them failed, or what they read has changed.
   */
  uncertain?: string[];
  /**
   * Of an open input that is not sensitive: the value that it was given.
   */
  value?: Value;
  /**
   * Of a sensitive input: a label from the caller that changes when the secret does.
   */
  version?: string;
}
/**
 * A node or a relationship as an earlier revision defined it. Its type ids and references are those of that revision, so the document may lack what they name.
 */
export interface Applied {
  /**
   * The definition, of a node.
   */
  node?: Node;
  /**
   * The definition, of a relationship.
   */
  relationship?: Relationship;
  /**
   * The declared name of its type.
   */
  type_name?: string;
  /**
   * The name of the profile that declares its type.
   */
  type_profile?: string;
}
/**
 * What was observed of a capability or an interface.
 */
export interface PartState {
  /**
   * Its attributes.
   */
  attributes?: {
    [k: string]: Value;
  };
  /**
   * Its properties.
   */
  properties?: {
    [k: string]: Value;
  };
}
/**
 * How far the timer of one handler has come.
 */
export interface TimerState {
  /**
   * Of `every`, and of a `when` whose condition is true: the timestamp at which it fires next.
   */
  due?: string;
  /**
   * Of `at`: the timestamp for which it fired last. Of `when`: true, if it has fired since its condition became true.
   */
  fired?: Value;
}
/**
 * How a service stands in for one node of another service: the outer node.
 */
export interface Substitution {
  /**
   * Attributes of the outer node, each with the output that it shows.
   */
  attributes?: ValueMapping[];
  /**
   * Capabilities of the outer node, each with the inner capability that provides it.
   */
  capabilities?: {
    [k: string]: MappingTarget;
  };
  /**
   * Must hold for the outer node, which is what a reference with no entity reads.
   */
  filter?: Expr;
  /**
   * By interface and operation of the outer node, the workflow that implements it.
   */
  interfaces?: {
    [k: string]: {
      [k: string]: string;
    };
  };
  /**
   * The outer node has this type, or one derived from it.
   */
  node_type: string;
  /**
   * Properties of the outer node, each with the input that it sets.
   */
  properties?: ValueMapping[];
  /**
   * Requirements of the outer node, in order, each with what takes its target.
   */
  requirements?: RequirementMapping[];
}
/**
 * Ties a property or attribute of the outer node to the inner service.
 */
export interface ValueMapping {
  /**
   * In place of a parameter: a slot of an inner node.
   */
  inner?: Ref;
  /**
   * The outer slot, as a reference with no entity.
   */
  outer: Ref;
  /**
   * The input or output.
   */
  parameter?: string;
  /**
   * In place of a parameter: the value that the outer slot has.
   */
  value?: Value;
}
/**
 * A capability or requirement of an inner node template.
 */
export interface MappingTarget {
  /**
   * Its capability or requirement. Without it, the template is a selected node that stands for the target.
   */
  name?: string;
  /**
   * The node template.
   */
  template: string;
}
/**
 * Hands relationships of the outer node to the inner service.
 */
export interface RequirementMapping {
  /**
   * How many of its relationships this mapping takes. Without it, all that are left.
   */
  count?: number;
  /**
   * The outer node's requirement.
   */
  requirement: string;
  /**
   * Each of these gets every target that the mapping takes.
   */
  targets?: MappingTarget[];
}
/**
 * The types in use, by kind and id. Built-in data types are not listed: `string`, `integer`, `float`, `boolean`, `bytes`, `nil`, `timestamp`, `version`, `range`, `list`, `map` and `any`.
 */
export interface Types {
  /**
   * Artifact types.
   */
  artifact?: {
    [k: string]: Type;
  };
  /**
   * Capability types.
   */
  capability?: {
    [k: string]: Type;
  };
  /**
   * Data types.
   */
  data?: {
    [k: string]: Type;
  };
  /**
   * Group types.
   */
  group?: {
    [k: string]: Type;
  };
  /**
   * Interface types.
   */
  interface?: {
    [k: string]: Type;
  };
  /**
   * Node types.
   */
  node?: {
    [k: string]: Type;
  };
  /**
   * Policy types.
   */
  policy?: {
    [k: string]: Type;
  };
  /**
   * Relationship types.
   */
  relationship?: {
    [k: string]: Type;
  };
}
/**
 * A type of any kind. The fields that do not apply to its kind are left out.
 */
export interface Type {
  /**
   * The ids of its ancestors, the parent first. Built-in data types are not among them.
   */
  ancestors?: string[];
  /**
   * Its attributes.
   */
  attributes?: {
    [k: string]: Definition;
  };
  /**
   * Of a data type: the built-in type that its values have, or `scalar`. Without it, a value is a map of fields.
   */
  base?: string;
  /**
   * Of a node type: its capabilities.
   */
  capabilities?: {
    [k: string]: CapabilityDefinition;
  };
  /**
   * The author's description.
   */
  description?: string;
  /**
   * Of a data type based on `list` or `map`: the type of its entries.
   */
  entry_schema?: Schema;
  /**
   * Of a node or relationship type: the events that can be sent to an instance.
   */
  events?: {
    [k: string]: EventDefinition;
  };
  /**
   * Of an artifact type: the extensions of its files.
   */
  file_extensions?: string[];
  /**
   * Of a node or relationship type: the type of each interface.
   */
  interfaces?: {
    [k: string]: string;
  };
  /**
   * Of a data type based on `map`: the type of its keys.
   */
  key_schema?: Schema;
  /**
   * Where it is declared, unless it is built in.
   */
  location?: SourceLocation;
  /**
   * The author's metadata.
   */
  metadata?: {
    [k: string]: Value;
  };
  /**
   * Of an artifact type: the media type of its files.
   */
  mime_type?: string;
  /**
   * The declared name, which is also the id unless two types share it. With `profile`, it identifies the type across revisions.
   */
  name?: string;
  /**
   * Of an interface type: its notifications.
   */
  notifications?: {
    [k: string]: OperationDefinition;
  };
  /**
   * Of a scalar type: `integer` or `float`, the type of its number.
   */
  number?: string;
  /**
   * Of an interface type: its operations.
   */
  operations?: {
    [k: string]: OperationDefinition;
  };
  /**
   * The name of the profile that declares it, without the version.
   */
  profile?: string;
  /**
   * Its properties; for a data type, its fields.
   */
  properties?: {
    [k: string]: Definition;
  };
  /**
   * Of a node type: its requirements.
   */
  requirements?: {
    [k: string]: RequirementDefinition;
  };
  /**
   * Of a scalar type: the canonical unit, which every value in the document has.
   */
  unit?: string;
  /**
   * Of a scalar type: every unit, with its size in the canonical unit.
   */
  units?: {
    [k: string]: Value;
  };
  /**
   * Of a data type: conditions that every value meets.
   */
  validation?: Expr[];
  /**
   * The type's own version.
   */
  version?: string;
}
/**
 * A capability of a node type, with that type's refinements.
 */
export interface CapabilityDefinition {
  /**
   * Its attributes.
   */
  attributes?: {
    [k: string]: Definition;
  };
  /**
   * The author's description.
   */
  description?: string;
  /**
   * The author's metadata. Since 1.1.
   */
  metadata?: {
    [k: string]: Value;
  };
  /**
   * Its properties.
   */
  properties?: {
    [k: string]: Definition;
  };
  /**
   * An id in `types.capability`.
   */
  type: string;
}
/**
 * An event that can be sent to an entity.
 */
export interface EventDefinition {
  /**
   * The author's description.
   */
  description?: string;
  /**
   * The fields that it carries.
   */
  payload?: {
    [k: string]: Definition;
  };
}
/**
 * An operation or notification of an interface type.
 */
export interface OperationDefinition {
  /**
   * The author's description.
   */
  description?: string;
  /**
   * What it takes, the interface's own inputs included.
   */
  inputs?: {
    [k: string]: Definition;
  };
  /**
   * What it gives.
   */
  outputs?: {
    [k: string]: Definition;
  };
}
/**
 * A requirement of a node type.
 */
export interface RequirementDefinition {
  /**
   * The type of the target capability.
   */
  capability_type?: string;
  /**
   * The author's description.
   */
  description?: string;
  /**
   * The most. Without it, there is no bound.
   */
  max?: number;
  /**
   * The fewest relationships that a node has for it.
   */
  min: number;
  /**
   * The type of the target node.
   */
  node_type?: string;
  /**
   * The type of the relationship.
   */
  relationship_type?: string;
}
/**
 * An imperative workflow.
 */
export interface Workflow {
  /**
   * The author's description.
   */
  description?: string;
  /**
   * In place of steps: a file in another workflow language.
   */
  implementation?: Implementation;
  /**
   * The fields of the variable `inputs`.
   */
  inputs?: {
    [k: string]: Definition;
  };
  /**
   * The author's metadata.
   */
  metadata?: {
    [k: string]: Value;
  };
  /**
   * What it gives.
   */
  outputs?: {
    [k: string]: Output;
  };
  /**
   * It starts only if this is true.
   */
  precondition?: Expr;
  /**
   * Those that no other step names start first.
   */
  steps?: {
    [k: string]: WorkflowStep;
  };
}
/**
 * A step of a workflow.
 */
export interface WorkflowStep {
  /**
   * The author's description. Since 1.1.
   */
  description?: string;
  /**
   * Where the operations that it calls run, such as `SOURCE` or `TARGET`. Since 1.1.
   */
  host?: string;
  /**
   * The author's metadata. Since 1.1.
   */
  metadata?: {
    [k: string]: Value;
  };
  /**
   * The steps that follow when it fails.
   */
  on_failure?: string[];
  /**
   * The steps that follow when it succeeds.
   */
  on_success?: string[];
  /**
   * What it does on each entity that it targets.
   */
  tasks?: WorkflowTask[];
}
/**
 * What a workflow step does on one entity.
 */
export interface WorkflowTask {
  /**
   * Run in order.
   */
  activities?: Activity[];
  /**
   * The activities run only if this is true.
   */
  condition?: Expr;
  /**
   * The entity's id.
   */
  entity: string;
}
