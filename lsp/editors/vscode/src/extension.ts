// Starts the server at the first TOSCA file, so that people who only edit other YAML never notice it.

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
    if (!isWanted && isTosca(document, range)) {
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
}

export function deactivate(): Promise<void> | undefined {
  return server?.stop();
}

function isTosca(document: TextDocument, range?: Range): boolean {
  return document.languageId === "yaml" && document.getText(range).includes("tosca_definitions_version");
}
