// Runs `scarpia lsp` as the settings say, one process at a time.

import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { basename, join, resolve } from "node:path";
import { promisify } from "node:util";

import { type LogOutputChannel, commands, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

const VERSION_TIMEOUT_MS = 15_000;

export class Server {
  private client: LanguageClient | undefined;
  /** Starts and stops wait for each other here, so quick changes of settings leave no stray process. */
  private queue: Promise<void> = Promise.resolve();

  constructor(private readonly log: LogOutputChannel) {}

  restart(): Promise<void> {
    void this.stop();
    return this.enqueue(() => this.start());
  }

  stop(): Promise<void> {
    return this.enqueue(async () => {
      const client = this.client;
      this.client = undefined;
      await client?.dispose();
    });
  }

  private enqueue(step: () => Promise<void>): Promise<void> {
    this.queue = this.queue.then(step).catch((error: unknown) => {
      this.log.error(String(error));
    });
    return this.queue;
  }

  private async start(): Promise<void> {
    const settings = workspace.getConfiguration("scarpia");
    const command = locate(settings.get("path", "").trim() || "scarpia");
    // Windows looks for a bare name in the working folder first, so that must not be the workspace.
    const options = { cwd: homedir() };
    try {
      const { stdout } = await promisify(execFile)(command, ["--version"], { ...options, timeout: VERSION_TIMEOUT_MS });
      this.log.info(`Starting ${stdout.trim()} (${command})`);
    } catch (error) {
      this.log.error(String(error));
      void reportMissingProgram();
      return;
    }
    this.client = new LanguageClient(
      "scarpia",
      "Scarpia",
      { command, args: ["lsp"], options },
      {
        documentSelector: [
          { scheme: "file", language: "yaml" },
          { scheme: "file", pattern: "**/scarpia.toml" },
        ],
        initializationOptions: { allowNetwork: settings.get("allowNetwork", false) },
        outputChannel: this.log,
      },
    );
    await this.client.start();
  }
}

/** Leaves a bare name for the system to find on PATH, and makes any other path absolute. */
function locate(program: string): string {
  if (basename(program) === program) {
    return program;
  }
  if (/^~[/\\]/.test(program)) {
    return join(homedir(), program.slice(2));
  }
  return resolve(workspace.workspaceFolders?.[0]?.uri.fsPath ?? homedir(), program);
}

async function reportMissingProgram(): Promise<void> {
  const message = "Cannot run the scarpia program. Put it on PATH, or set scarpia.path. Output > Scarpia has the reason.";
  if (await window.showErrorMessage(message, "Open Settings")) {
    await commands.executeCommand("workbench.action.openSettings", "scarpia.path");
  }
}
