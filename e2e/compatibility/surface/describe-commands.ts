import { posternResult } from "@/e2e/support/command";

export interface CommandSurface {
  /** What a script may use. None of it may go. */
  offers: string[];
  /** What a script must give. Nothing may join it. */
  demands: string[];
}

/** The entries under a heading of `--help`, each as its term and its text. */
function entriesUnder(heading: string, help: string) {
  const section = new RegExp(`^${heading}:\\n((?: .*\\n?)+)`, "m").exec(help)?.[1] ?? "";
  return [...section.replace(/\n {3,}/g, "  ").matchAll(/^ {2}(\S+(?: \S+)*)(.*)$/gm)].map(
    ([, term, text]) => ({
      term: term!,
      text: text!.replace(/ +/g, " "),
    }),
  );
}

function notesOn(subject: string, text: string) {
  const choices = /choices: ((?:"[^"]*",? ?)+)/.exec(text)?.[1]?.match(/"[^"]*"/g) ?? [];
  const settings = [...text.matchAll(/[( ](default|env): ([^,)]+)/g)];
  return [
    ...choices.map((choice) => `${subject} with the choice ${choice}`),
    ...settings.map(([, kind, value]) => `${subject} with the ${kind} ${value}`),
  ];
}

function optionOffers({ term, text }: { term: string; text: string }) {
  return term
    .match(/(?<=^| )--?[\w-]+/g)!
    .flatMap((flag) => [
      ...(/[<[]/.test(term) ? [`${flag} with a value`] : []),
      ...(term.includes("<") ? [] : [`${flag} with no value`]),
      ...notesOn(flag, text),
    ]);
}

/** Arguments are known by their places, since a script never spells their names. */
export function readHelp(help: string): CommandSurface {
  const usage = /^Usage: .*/.exec(help)![0];
  const places = [...usage.matchAll(/([<[])(?!options\])([\w-]+)(\.{3})?/g)].map(
    ([, bracket, name, repeats], index) => ({ bracket, name, repeats, subject: `argument ${index + 1}` }),
  );
  const textOf = (name?: string) => entriesUnder("Arguments", help).find(({ term }) => term === name)?.text;
  return {
    offers: [
      ...places.flatMap(({ subject, name, repeats }) => [
        subject,
        ...(repeats ? [`${subject} repeated`] : []),
        ...notesOn(subject, textOf(name) ?? ""),
      ]),
      ...entriesUnder("Options", help).flatMap(optionOffers),
    ],
    demands: places.filter(({ bracket }) => bracket === "<").map(({ subject }) => subject),
  };
}

/** Help does not mark these. Each run names one, and the unknown option keeps the command from doing anything. */
async function requiredOptionsOf(command: string[], given: string[] = []): Promise<string[]> {
  const options = given.flatMap((flag) => [flag, "http://127.0.0.1:1/unused"]);
  const { stderr } = await posternResult([...command, ...options, "--no-such-option"]);
  const missing = /required option '(?:-\w, )?(--[\w-]+)/.exec(stderr)?.[1];
  return missing ? requiredOptionsOf(command, [...given, missing]) : given;
}

/** The built command and all below it, by their whole names. */
export async function describeCommands(command: string[] = []): Promise<Record<string, CommandSurface>> {
  const { stdout: help } = await posternResult([...command, "--help"]);
  const { offers, demands } = readHelp(help);
  const described = {
    [["postern", ...command].join(" ")]: {
      offers,
      demands: [...demands, ...(await requiredOptionsOf(command))],
    },
  };
  const below = entriesUnder("Commands", help)
    .flatMap(({ term }) => term.split(" ")[0]!.split("|"))
    .filter((name) => name !== "help");
  for (const name of below) Object.assign(described, await describeCommands([...command, name]));
  return described;
}
