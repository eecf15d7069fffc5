// The JSON that data.rs puts in the page, and what the script builds from it.

type Kind = "node" | "group" | "policy";
type EdgeKind = "relationship" | "candidate" | "reads" | "contains" | "member" | "applies";

interface Row {
  name: string;
  state: "set" | "list" | "map" | "unset" | "unknown" | "sensitive" | "error";
  text: string;
  type?: string;
  mutability?: "immutable" | "configurable" | "mutable";
  note?: string;
  parts?: Row[];
}

interface HandlerText {
  event: string;
  action: string[];
  concurrency: "serial" | "concurrent";
  condition?: string;
  on_failure?: string[];
  immediate?: boolean;
  due?: string;
  /** Of a trigger: when and how it watches. */
  timing?: string;
}

interface Section {
  title: string;
  /** That of a capability or an interface. */
  name?: string;
  rows?: Row[];
  handlers?: [name: string, handler: HandlerText][];
}

type Unit = [name: string, size: number];

interface TypeText {
  id: string;
  ancestors: string[];
  description: string | null;
}

interface PageData {
  service: {
    title: string;
    description: string | null;
    /** Only a served page has one. */
    revision: string | null;
    sections: Section[];
    templates: { kind: Kind; name: string; type: number; description: string | null }[];
    units: [type: string, units: Unit[]][];
  };
  geometry: {
    /** One for each template, then the waypoints. */
    spots: [column: number, y: number, isTurned: boolean][];
    routes: [trunk: number, start: number, end: number, isBackward: boolean][];
    edges: [from: number, to: number, kind: EdgeKind, label: string, route: number, type: string | null][];
  };
  types: TypeText[];
  instances: [id: string, template: number, missing: boolean, sections: number[], open: string[]][];
  sections: Section[];
}

/** The part of `/v1/status` that the page reads. */
interface ServerStatus {
  revision: string;
  stale: boolean;
  errors?: { code: string; summary: string; file: string; line: number; column: number }[];
}

/** A column holds boxes, and after them a lane for the labels of their edges. */
interface Column {
  x: number;
  boxWidth: number;
  laneWidth: number;
}

interface Spot {
  column: Column;
  /** 1 where edges run to the right, and -1 where they run to the left. */
  direction: number;
  /** The middle while everything is folded. */
  home: number;
  /** The middle of the waypoint, or of the box's heading, now. */
  y: number;
  template?: Template;
}

/** The waypoints of an edge are the spots from `start` to just before `end`. */
interface Route {
  trunk: number;
  start: number;
  end: number;
  isBackward: boolean;
}

/** What a box stands for: a node template, a group or a policy. */
interface Template {
  kind: Kind;
  name: string;
  type: TypeText;
  description: string | null;
  spot: Spot;
  instances: Instance[];
  heading: Cell;
  /** The instances that have a row, while it is unfolded. */
  rows: Map<Instance, Cell>;
  /** Of the whole box. */
  height: number;
  /** Its second line, as it fits. */
  caption: string;
  element?: SVGElement;
}

/** The heading of a box, or a row of it. Edges leave from cells and end at cells. */
interface Cell {
  template: Template;
  instance?: Instance;
  /** Its name, as it fits. */
  text: string;
  top: number;
  height: number;
  /** By label. */
  ports: Map<string, Port>;
  /** Whether an edge comes back to it, and so needs a line below its labels. */
  takesReturn: boolean;
  element?: SVGElement;
}

/** Where the edges with one label leave a cell. */
interface Port {
  /** The label, as it fits. */
  text: string;
  y: number;
  edges: Edge[];
  element?: SVGElement;
}

interface Instance {
  id: string;
  template: Template;
  missing: boolean;
  sections: Section[];
  open: string[];
  edges: Edge[];
}

interface Edge {
  from: Instance;
  to: Instance;
  kind: EdgeKind;
  label: string;
  route: Route;
  /** That of its relationship. */
  type: string | null;
}

/** A point of an edge, with the direction in which the edge passes it. */
interface Point {
  x: number;
  y: number;
  direction: number;
}

/** What a click or Enter acts on: a cell, or the number that folds its box. */
interface Control {
  cell: Cell;
  folds: boolean;
  element: SVGElement;
}

/** A row of a section at any depth, as the search reads it. All text is in lower case. */
interface Fact {
  row: Row;
  /** Its own name, and each longer path that ends in it. */
  names: string[];
  /** The ways to write its value. There is none unless it is set, and is not sensitive. */
  values: string[];
}

/** One word of a search, or one `name=value`. */
interface Term {
  text: string;
  name?: string;
  /** Left out while it has not been typed yet. */
  value?: string;
}

/** What a served page takes along when it loads itself again. */
interface Place {
  /** Boxes that were in view, with where they were. The first that is still there stays in its place. */
  marks: { key: string; left: number; top: number }[];
  scale: number;
  unfolded: string[];
  search: string;
  showsMatches: boolean;
  branches: [string, boolean][];
  scroll: number;
  /** The id of the element that had the focus, or of one around it. */
  focus: string;
  /** Which box or row had the focus, if one had. */
  control: string | undefined;
  /** The title of the list that the panel showed, if a link led to one. */
  list: string | undefined;
}
