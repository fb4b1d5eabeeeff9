import { createRequire } from "node:module";
import { Command, Option } from "commander";
import { httpUrl, share, trimmed, wholeNumber } from "./option-values";
import { ROLES } from "./start/roles";

const { version } = createRequire(import.meta.url)("postern/package.json") as { version: string };

// Each command imports its code when it runs, so that none loads another's libraries.
export const program = new Command("postern")
  .description("A gateway and operator console for WhatsApp Cloud API webhooks.")
  .version(version)
  .showHelpAfterError("Add --help to see how it is used.")
  .exitOverride()
  .addHelpText("after", "\nSettings come from the environment and from .env in the current folder.")
  .addHelpText("after", "Exit codes: 0 done, 1 failed, 2 wrong usage.");

program
  .command("start")
  .description("run Postern until it is stopped")
  .addOption(new Option("--role <role>", "run only this part").choices(ROLES))
  .addOption(new Option("--dev").hideHelp())
  .action(async (options) => (await import("./start/start-command")).startCommand(options));

program
  .command("send")
  .description("sign Meta webhook bodies and post them to a source, as Meta would")
  .argument("<files...>", "files that hold one body each, or - for standard input")
  .addOption(
    new Option("--url <url>", "the source's ingest URL")
      .env("POSTERN_INGEST_URL")
      .argParser(httpUrl)
      .makeOptionMandatory(),
  )
  .addOption(
    new Option("--secret <secret>", "the source's app secret")
      .env("POSTERN_APP_SECRET")
      .argParser(trimmed)
      .makeOptionMandatory(),
  )
  .option("--json", "print one JSON object for each file")
  .action(async (files, options) => (await import("./send/send-command")).sendCommand(files, options));

program
  .command("sink")
  .description("run a receiver that answers the verify ping, checks signatures and prints events")
  .option("--port <port>", "the port to listen on", wholeNumber(1, 65535), 4000)
  .option("--host <host>", "the address to listen on", "127.0.0.1")
  .addOption(
    new Option("--secret <secret>", "the endpoint's secret, which can also be pasted in later")
      .env("POSTERN_SINK_SECRET")
      .argParser(trimmed),
  )
  .option("--fail [status]", "answer events with 500, or with this status", wholeNumber(300, 599))
  .addOption(new Option("--hang", "never answer events").conflicts("fail"))
  .option("--rate <share>", "fail or hang for only this share of events, such as 30%", share)
  .option("--json", "print each request as one line of JSON, with the whole event")
  .action(async (options) => (await import("./sink/sink-command")).sinkCommand(options));

program
  .command("demo")
  .description("run Postern in a throw-away data folder, with made-up conversations")
  .action(async () => (await import("./demo/demo-command")).demoCommand());
