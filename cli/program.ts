import { Command, Option } from "commander";
import { version } from "@/lib/base/config/package";
import {
  duration,
  eventTypes,
  httpUrl,
  jsonOrFile,
  orNone,
  repeated,
  share,
  textOfFile,
  trimmed,
  wholeNumber,
  words,
} from "./option-values";
import type { ApiOptions } from "./remote/api-client";
import { ROLES } from "./start/roles";

const JSON_RESULT = ["--json", "print the result as JSON"] as const;
const seq = wholeNumber(0, Number.MAX_SAFE_INTEGER);

/** A command that works through the API, from any machine. */
function apiCommand(name: string): Command {
  return program
    .command(name)
    .addOption(
      new Option("--url <url>", "Postern's address, by default on this machine")
        .env("POSTERN_URL")
        .argParser(httpUrl),
    )
    .addOption(
      new Option("--api-key <key>", "an API key")
        .env("POSTERN_API_KEY")
        .argParser(trimmed)
        .makeOptionMandatory(),
    )
    .option("--client <id>", "act in this client, named by its id or external_id", trimmed)
    .hook("preAction", async (command) => {
      const options = command.opts<ApiOptions & { client?: string }>();
      if (options.client === undefined) return;
      const { findClientId } = await import("./remote/api-client");
      command.setOptionValue("workspace", await findClientId(options, options.client));
    });
}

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
  .option("--json", "print the addresses as a line of JSON, like the log lines that follow")
  .addOption(new Option("--dev").hideHelp())
  .action(async (options) => (await import("./start/start-command")).startCommand(options));

program
  .command("migrate")
  .description("bring the database up to date, which a start also does")
  .option(...JSON_RESULT)
  .action(async (options) => (await import("./migrate-command")).migrateCommand(options));

program
  .command("doctor")
  .description("check the database, queue, mail, clock, secret key and public URL")
  .option(...JSON_RESULT)
  .action(async (options) => (await import("./doctor/doctor-command")).doctorCommand(options));

program
  .command("backup")
  .description("save everything to one file, whether or not Postern is running")
  .argument("[path]", "a new file, or a folder to put one in", ".")
  .option("--encrypt-to <recipient>", "encrypt to this age public key; repeat it for several", repeated)
  .option("--with-media", "put in the archived media files too")
  .option("--without-key", "leave out the data folder's secret key")
  .option(...JSON_RESULT)
  .action(async (path, options) => (await import("./backup/backup-command")).backupCommand(path, options));

program
  .command("restore")
  .description("fill an empty data folder, or an empty DATABASE_URL, from a backup")
  .argument("<file>", 'what "postern backup" wrote')
  .option("--identity <file>", "the age private key that opens an encrypted backup", repeated)
  .option("--check", "only check that the file is whole")
  .option(...JSON_RESULT)
  .action(async (file, options) => (await import("./backup/restore-command")).restoreCommand(file, options));

program
  .command("rotate-key")
  .description("change the secret key, whether or not Postern is running")
  .option(...JSON_RESULT)
  .addHelpText(
    "after",
    "\nA generated key is replaced by another. With POSTERN_SECRET_KEY, first restart every process with the new\nkey in it and the old one in POSTERN_PREVIOUS_SECRET_KEY. Everyone is signed out.",
  )
  .action(async (options) => (await import("./rotate-key-command")).rotateKeyCommand(options));

apiCommand("pull")
  .description("print the workspace's configuration as YAML, without its secrets")
  .option(...JSON_RESULT)
  .action(async (options) => (await import("./remote/as-code/pull-command")).pullCommand(options));

apiCommand("apply")
  .description("make the workspace's configuration match a file")
  .argument("<file>", 'YAML as "postern pull" prints it, or - for standard input')
  .option("--dry-run", "only check the file and print the plan")
  .option("--prune", "also delete what the file leaves out, clients and their data included")
  .option("--json", "print the plan, each step and the outcome as lines of JSON")
  .action(async (file, options) =>
    (await import("./remote/as-code/apply-command")).applyCommand(file, options),
  );

apiCommand("replay")
  .description("send a range of events to an endpoint again, and watch them arrive")
  .argument("<endpoint>", "the endpoint's id", trimmed)
  .option("--from <time>", "events from this time or date on")
  .option("--to <time>", "events before this time or date")
  .option("--from-seq <seq>", "events from this seq on", seq)
  .option("--to-seq <seq>", "events up to and including this seq", seq)
  .option("--status <list>", "by the latest delivery: dead, failed, pending, succeeded or missing", words)
  .option("--types <list>", "event types, or families such as template.*", eventTypes)
  .option("--dry-run", "only count")
  .option("--no-wait", "queue the events and leave")
  .option(...JSON_RESULT)
  .action(async (id, options) => (await import("./remote/replay/replay-command")).replayCommand(id, options));

/** A command about one endpoint's filter and transform. */
function shapingCommand(name: string): Command {
  return apiCommand(name)
    .argument("<endpoint>", "the endpoint's id", trimmed)
    .option("--filter <json>", "a filter, a file that holds one, or none", orNone(jsonOrFile))
    .option("--transform <file>", "a JavaScript module, or none", orNone(textOfFile))
    .option(...JSON_RESULT);
}

shapingCommand("preview")
  .description("show what an endpoint would be sent, with its own filter and transform or with others")
  .option("--event <id>", "the event, by default the latest that matches", trimmed)
  .action(async (id, options) => (await import("./remote/endpoint-commands")).previewCommand(id, options));

shapingCommand("configure")
  .description("change how an endpoint's deliveries are chosen, shaped and sent")
  .option("--ordering <kind>", "conversation or none", trimmed)
  .option("--timeout <time>", "for every attempt, from 1s to 60s, or none", orNone(duration))
  .option(
    "--dead-on <statuses>",
    "4xx answers that are not retried, or none",
    orNone((text) => words(text).map(wholeNumber(400, 499))),
  )
  .option("--verification <kind>", "any_2xx, none, or default for the format's own", trimmed)
  .action(async (id, options) => (await import("./remote/endpoint-commands")).configureCommand(id, options));

for (const [verb, description] of [
  ["cancel", "cancel an unfinished delivery, so that its line goes on"],
  ["retry", "bring a delivery's next attempt forward"],
] as const) {
  apiCommand(verb)
    .description(description)
    .argument("<delivery>", "the delivery's id", trimmed)
    .option(...JSON_RESULT)
    .action(async (id, options) =>
      (await import("./remote/delivery-command")).deliveryCommand(verb, id, options),
    );
}

apiCommand("listen")
  .description("follow the stream and post each event, signed, to a server on this machine")
  .requiredOption("--forward-to <url>", "where to post, such as http://localhost:8080/webhook", httpUrl)
  .option("--since <seq>", "begin after this seq, rather than where the last run stopped", seq)
  .option("--types <list>", "event types, or families such as template.*", eventTypes)
  .addOption(
    new Option("--secret <secret>", "sign with this, rather than with a generated secret")
      .env("POSTERN_LISTEN_SECRET")
      .argParser(trimmed),
  )
  .option("--json", "print one JSON object for each event")
  .action(async (options) => (await import("./remote/listen/listen-command")).listenCommand(options));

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
  .action(async (files, options) => (await import("./send-command")).sendCommand(files, options));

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
  .command("reset-password")
  .description("print a one-time link with which a person chooses a new password")
  .argument("<email>", "the address of their account")
  .option("--password-stdin", "set the password to what standard input holds, with no link")
  .option(...JSON_RESULT)
  .action(async (email, options) =>
    (await import("./reset-password-command")).resetPasswordCommand(email, options),
  );

program
  .command("demo")
  .description("run Postern in a throw-away data folder, with made-up conversations")
  .action(async () => (await import("./demo/demo-command")).demoCommand());
