// What `scarpia doc` writes to reference-search.js.

interface Member {
  name: string;
  /** Such as `Properties`. */
  section: string;
  anchor: string;
}

interface Entry {
  name: string;
  /** Such as `node type`. */
  kind: string;
  file: string;
  description: string;
  members: Member[];
}

declare const ENTRIES: Entry[];
