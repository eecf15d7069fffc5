// Starts the server at the first sign of TOSCA, so that people who only edit other YAML never notice it.

import { type ExtensionContext, type TextDocument, Range, commands, window, workspace } from "vscode";

import { Server } from "./server";

/** How far into a changed file to look for its version, which keeps a keystroke cheap. */
const HEAD_LINES = 200;

let server: Server | undefined;

export function activate(context: ExtensionContext): void {
  const log = window.createOutputChannel("Scarpia", { log: true });
  server = new Server(log);
  let isWanted = false;
  const restart = (): Promise<void> | undefined => {
    isWanted = true;
    return server?.restart();
  };
  const notice = (document: TextDocument, range?: Range): void => {
    if (!isWanted && isOurs(document, range)) {
      void restart();
    }
  };
  context.subscriptions.push(
    log,
    commands.registerCommand("scarpia.restart", restart),
    workspace.onDidOpenTextDocument(notice),
    workspace.onDidChangeTextDocument(({ document }) => {
      notice(document, new Range(0, 0, HEAD_LINES, 0));
    }),
    workspace.onDidChangeConfiguration((change) => {
      if (isWanted && change.affectsConfiguration("scarpia")) {
        void restart();
      }
    }),
  );
  for (const document of workspace.textDocuments) {
    notice(document);
  }
  // Only scarpia.toml can tell an inputs file from other YAML.
  void workspace.findFiles("**/scarpia.toml", "**/node_modules/**", 1).then((found) => {
    if (!isWanted && found.length > 0) {
      void restart();
    }
  });
}

export function deactivate(): Promise<void> | undefined {
  return server?.stop();
}

/** Whether it is a TOSCA file, may be a scenario, or is the settings. */
function isOurs(document: TextDocument, range?: Range): boolean {
  if (document.languageId !== "yaml") {
    return document.uri.path.endsWith("/scarpia.toml");
  }
  const text = document.getText(range);
  return text.includes("tosca_definitions_version") || (/^template:/m.test(text) && /^steps:/m.test(text));
}
