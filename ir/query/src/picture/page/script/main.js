// Starts the page.

function fillHeader() {
  const nodeTemplates = templates.filter((it) => it.kind === "node").length;
  const others = countedByKind(instances.filter((it) => it.template.kind !== "node"));
  const from = nodeTemplates < nodes.length ? ` from ${counted(nodeTemplates, "template")}` : "";
  byId("title").textContent = data.service.title;
  byId("counts").textContent = `${counted(nodes.length, "node")}${from}${others && `, ${others}`}`;
  byId("fold").hidden = templates.length === instances.length;
}

function foldAll() {
  const isAnyUnfolded = templates.some((template) => template.rows.size);
  templates.forEach((template) => setUnfolded(template, !isAnyUnfolded));
  drawScene();
  showReadable();
}

function start() {
  fillHeader();
  drawLegend();
  Object.assign(view, { width: byId("stage").clientWidth, height: byId("stage").clientHeight });
  if (history.state) {
    returnTo(history.state);
    history.replaceState(null, "");
  } else {
    chosen.selected = addressedInstance();
    if (chosen.selected) setUnfolded(chosen.selected.template, true);
    drawScene();
    showReadable();
    select(chosen.selected, "reveal");
  }

  byId("fold").addEventListener("click", foldAll);
  byId("fit").addEventListener("click", showWhole);
  searchBox.addEventListener("input", search);
  addEventListener("popstate", () => select(addressedInstance(), "reveal"));
  new ResizeObserver(followResize).observe(byId("stage"));
  listenToPointer();
  listenToKeys();
  if (data.service.revision) followEdits();
}

start();
