// Drives what `scarpia graph` and `scarpia serve` give in the programs that read it: Chromium, Graphviz and Mermaid.
// SCARPIA names the binary, and CHROMIUM the browser. With SCREENSHOT=FILE, it also takes the manual's picture.
// The tests are in one process, so that they share one browser.

import "./tests/scene.js";
import "./tests/panel.js";
import "./tests/search.js";
import "./tests/navigation.js";
import "./tests/large.js";
import "./tests/serve.js";
import "./tests/formats.js";
