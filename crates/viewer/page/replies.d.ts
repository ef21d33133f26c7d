// The parts of the tools' replies that the page reads.

export interface Reply {
  success: boolean;
  outcome: string;
  generation: number;
  message?: string;
  gaps?: { file: string; line: number; reason: string }[];
  omitted?: { what: string; count: number }[];
  advisories?: string[];
  near_matches?: NodeRef[];
  candidates?: { node: NodeRef }[];
}

export interface NodeRef {
  id: string;
  kind: string;
  fqn: string;
  symbol_kind?: string;
  role?: string;
  declaring_role?: string;
  microservice?: string;
  module?: string;
  file?: string;
  line?: number;
  entry_point?: string;
}

/** The reply of `map`, with its picture. */
export interface Drawing extends Reply {
  summary: string;
  nodes: Place[];
  links: Link[];
  svg: string;
}

export interface Place {
  id: string;
  kind: "service" | "topic" | "external" | "missing" | "unknown";
  name: string;
  aliases?: string[];
  routes?: number;
  listeners?: number;
}

export interface Link {
  from: string;
  to: string;
  status: string;
  broken: number;
  label: string;
  calls: Call[];
  listeners: End[];
}

export interface Call {
  id: string;
  status: string;
  sender: End;
  route: string;
  route_id: string;
  handlers: End[];
  problem?: string;
  derivation?: string;
}

export interface End {
  id: string;
  name: string;
  file: string;
  line: number;
}

export interface Neighbor {
  other: NodeRef;
  attrs: { row_kind: string; call_site_line?: number; line?: number; receiver_type?: string };
}

export interface Hit {
  symbol_id?: string;
  fqn?: string;
  microservice?: string;
  file: string;
  line: number;
  snippet: string;
}

export interface Branch {
  id: string;
  edge_from_parent?: {
    edge_type: string;
    direction: string;
    cross_service_boundary?: boolean;
    attrs?: { receiver_type?: string; problem?: string; target_service?: string };
  };
  collapsed_intermediates?: string[];
  stopped?: string;
  pruned?: Record<string, number>;
  also?: string[];
  children: Branch[];
}

interface Rows<Row> extends Reply {
  results: Row[];
  total: number;
}

export interface Replies {
  map: Drawing;
  describe: Reply & {
    record: NodeRef & { source?: string; edge_summary: Record<string, { in: number; out: number }> };
  };
  find: Rows<NodeRef>;
  neighbors: Rows<Neighbor>;
  resolve: Reply & { node?: NodeRef; total?: number };
  search: Rows<Hit>;
  trace: Reply & { tree: Branch[]; nodes: Record<string, NodeRef> };
}

/** What the panel shows, and what the map then brings forward. */
export interface View {
  title: string;
  content: (Node | undefined)[];
  /** Whether it shows code, which needs the room. */
  isWide?: boolean;
  chosen?: string;
  places?: string[];
  lights?: (link: Link) => boolean;
}
