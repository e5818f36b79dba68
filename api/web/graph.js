// Draws part of a hierarchy, with parents above their children. dagre does the layout.

import "./dagre.js";
import { address } from "./addresses.js";
import { fill, h, plain } from "./dom.js";

const SMALLEST_SCALE = 0.78;
let drawn = 0;

/** `classOf` gives a concept's CSS class. Each concept is a link to its own page. */
export function drawGraph(frame, { concepts, edges }, ontology, classOf) {
  const keys = new Map(concepts.map(({ id }, index) => [id, String(index)]));
  const graph = h("spaday-dagre", { transition: 0, zoomable: false, maxLabelWidth: 170 });
  graph.style.height = "1px";
  fill(frame, graph);
  graph.graph = {
    nodes: concepts.map(({ id, label }) => ({
      id: keys.get(id),
      label,
      height: 28,
      class: classOf(id),
    })),
    edges: edges.map(({ source, relation, target }) => ({
      source: keys.get(source),
      target: keys.get(target),
      ...(relation !== "is_a" && { label: plain(relation), class: "other" }),
    })),
  };

  // A graph that would be too small to read lies on its side if that is narrower, and scrolls.
  const layOut = (rankdir) => {
    graph.layout = { rankdir, nodesep: 16, ranksep: 38, edgesep: 24 };
    return graph.querySelector(".spaday-dagre-viewport").getBBox();
  };
  const upright = layOut("BT").width;
  const isSideways = upright * SMALLEST_SCALE > frame.clientWidth && layOut("LR").width < upright;
  const { width, height } = layOut(isSideways ? "LR" : "BT");
  const scale = Math.min(1, Math.max(SMALLEST_SCALE, frame.clientWidth / (width + 20)));
  graph.style.minWidth = `${(width + 20) * SMALLEST_SCALE}px`;
  graph.style.height = `${(height + 20) * scale}px`;

  // The library gives every graph's arrowhead one id, and the first may be in a hidden view.
  const arrow = Object.assign(graph.querySelector("marker"), { id: `arrow-${(drawn += 1)}` });
  for (const line of graph.querySelectorAll("[marker-end]"))
    line.setAttribute("marker-end", `url(#${arrow.id})`);

  graph.querySelector("svg").setAttribute("role", "group");
  for (const node of graph.querySelectorAll("[data-node-id]")) {
    const { id, label } = concepts[node.dataset.nodeId];
    const open = () => location.assign(address("concepts", { id, ontology }));
    Object.assign(node, { role: "link", ariaLabel: `${label} (${id})`, tabIndex: 0 });
    node.onclick = open;
    node.addEventListener("keydown", ({ key }) => key === "Enter" && open());
  }
}
