// The JSON that mod.rs puts in the page, and what the script builds from it.

type EdgeKind = "relationship" | "candidate" | "reads" | "contains";

interface SlotRow {
  name: string;
  type?: string;
  mutability?: "immutable" | "configurable" | "mutable" | null;
  state: "set" | "unset" | "unknown" | "sensitive" | "error";
  text: string;
  note: string | null;
}

interface HandlerText {
  event: string;
  action: string[];
  concurrency: "serial" | "concurrent";
  condition?: string;
  on_failure?: string[];
  immediate?: boolean;
  due?: string;
}

interface Section {
  title: string;
  rows?: SlotRow[];
  handlers?: Record<string, HandlerText>;
}

interface PageData {
  service: {
    title: string;
    description: string | null;
    outputs: Section | null;
    invariants: Section | null;
    templates: { name: string; type: string; description: string | null }[];
    /** One for each template, then the waypoints. */
    spots: [column: number, y: number][];
    /** The spots that the edges between two templates pass through. */
    routes: number[][];
    edges: [from: number, to: number, kind: EdgeKind, label: string, route: number][];
  };
  nodes: [id: string, template: number, missing: boolean, sections: number[], open: string[]][];
  sections: Section[];
}

interface Spot {
  x: number;
  /** The middle while everything is folded. */
  home: number;
  /** The middle of the waypoint, or of the box's heading, now. */
  y: number;
  template?: Template;
}

interface Template {
  name: string;
  type: string;
  description: string | null;
  spot: Spot;
  instances: Instance[];
  /** The instances that have a row, while it is unfolded. */
  rows: Map<Instance, number>;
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
  route: number;
}
