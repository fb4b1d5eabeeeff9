import type { SentComponent, SentTemplate, Tagged } from "./message-body";
import { GraphRefusal, type StandInTemplate, type TemplateButton, type TemplateComponent } from "./state";

const TEXT_PARAMETERS = ["text", "currency", "date_time"];
const MAX_LENGTHS = { header: 60, body: 1024 };
const CODES_OF_STATUS: Record<string, 132015 | 132016> = { PAUSED: 132015, DISABLED: 132016 };
const VARIABLE = /\{\{(\w+)\}\}/g;

const isOfType = ({ type }: { type: string }, wanted: string): boolean => type.toLowerCase() === wanted;

function variablesIn(text = ""): string[] {
  return [...new Set([...text.matchAll(VARIABLE)].map(([, name = ""]) => name))];
}

/** The parameter for a variable: by position if the template numbers them, and otherwise by name. */
function valueOf(place: string, variable: string, parameters: Tagged[]): string {
  const parameter = /^\d+$/.test(variable)
    ? parameters[Number(variable) - 1]
    : parameters.find(({ parameter_name }) => parameter_name === variable);
  if (!parameter) throw GraphRefusal.of(100, `${place}: no parameter has the parameter_name ${variable}`);
  if (!TEXT_PARAMETERS.includes(parameter.type))
    throw GraphRefusal.of(132012, `${place}: expected text, received ${parameter.type}`);
  const value = parameter[parameter.type];
  const text =
    typeof value === "object" ? (value as { fallback_value: string }).fallback_value : String(value);
  if (text.trim() === "") throw GraphRefusal.of(131008, `${place}: the text of {{${variable}}} is missing`);
  if (/[\n\t]| {5}/.test(text))
    throw GraphRefusal.of(
      132018,
      `${place}: a value may hold no new line, no tab and at most 4 spaces in a row`,
    );
  return text;
}

function checkText(place: "header" | "body", text = "", parameters: Tagged[]): void {
  const expected = variablesIn(text).length;
  if (parameters.length !== expected)
    throw GraphRefusal.of(
      132000,
      `${place}: ${parameters.length} parameters were given for ${expected} variables`,
    );
  const filledIn = text.replace(VARIABLE, (_, variable: string) => valueOf(place, variable, parameters));
  if (filledIn.length > MAX_LENGTHS[place])
    throw GraphRefusal.of(132005, `${place}: the text is longer than ${MAX_LENGTHS[place]} characters`);
}

function checkOnly(place: string, wanted: string, parameters: Tagged[]): void {
  const received = parameters.map(({ type }) => type).join(", ");
  if (received !== wanted)
    throw GraphRefusal.of(
      132012,
      `${place}: expected ${wanted || "nothing"}, received ${received || "nothing"}`,
    );
}

/** The type of parameter that a button takes, if any, and whether it must be given. */
function parameterOf({ type, url }: TemplateButton): { type: string; isRequired: boolean } | undefined {
  switch (type.toLowerCase()) {
    case "url":
      return variablesIn(url).length > 0 ? { type: "text", isRequired: true } : undefined;
    case "copy_code":
      return { type: "coupon_code", isRequired: true };
    case "quick_reply":
      return { type: "payload", isRequired: false };
    case "flow":
    case "catalog":
      return { type: "action", isRequired: false };
  }
}

function checkButtons(buttons: TemplateButton[], sent: SentComponent[]): void {
  for (const { index = -1, sub_type = "", parameters } of sent) {
    const button = buttons[index];
    const parameter = button && isOfType(button, sub_type) && parameterOf(button);
    if (!parameter)
      throw GraphRefusal.of(132018, `buttons: at index ${index} no ${sub_type} button takes a parameter`);
    if (parameters.length > 0) checkOnly(`button ${index}`, parameter.type, parameters);
  }
  buttons.forEach((button, place) => {
    const [given] = sent.find(({ index }) => index === place)?.parameters ?? [];
    if (parameterOf(button)?.isRequired && (!given || given[given.type] === ""))
      throw GraphRefusal.of(
        131008,
        `buttons: the ${button.type} button at index ${place} requires a parameter`,
      );
  });
}

function checkComponents(defined: TemplateComponent[], sent: SentComponent[]): void {
  if (new Set(sent.map(({ type, index }) => `${type} ${index}`)).size < sent.length)
    throw GraphRefusal.of(100, "A component is given twice");
  const definitionOf = (type: string): TemplateComponent | undefined =>
    defined.find((each) => isOfType(each, type));
  const sentAs = (type: string): SentComponent[] => sent.filter((each) => each.type === type);
  const parametersOf = (type: string): Tagged[] => sentAs(type).flatMap(({ parameters }) => parameters);

  const header = definitionOf("header");
  const format = header?.format?.toLowerCase() ?? "text";
  if (format === "text") checkText("header", header?.text, parametersOf("header"));
  else checkOnly("header", format, parametersOf("header"));
  checkText("body", definitionOf("body")?.text, parametersOf("body"));
  const offer = "limited_time_offer";
  checkOnly(offer, definitionOf(offer)?.limited_time_offer?.has_expiration ? offer : "", parametersOf(offer));
  checkButtons(definitionOf("buttons")?.buttons ?? [], sentAs("button"));

  const cards = definitionOf("carousel")?.cards ?? [];
  const sentCards = sentAs("carousel").flatMap((carousel) => carousel.cards ?? []);
  if (sentCards.length !== cards.length)
    throw GraphRefusal.of(132012, `carousel: expected ${cards.length} cards, received ${sentCards.length}`);
  cards.forEach(({ components }, place) => {
    const card = sentCards.find(({ card_index }) => card_index === place);
    if (!card) throw GraphRefusal.of(132012, `carousel: no card has the card_index ${place}`);
    checkComponents(components, card.components);
  });
}

/** Refuses a message that does not fill in an approved template exactly. Gives that template. */
export function checkTemplate(templates: StandInTemplate[], sent: SentTemplate): StandInTemplate {
  const { name, language } = sent;
  const template = templates.find((each) => each.name === name && each.language === language.code);
  if (template?.status !== "APPROVED") {
    const code = CODES_OF_STATUS[template?.status ?? ""] ?? 132001;
    throw GraphRefusal.of(code, `There is no approved template ${name} in ${language.code}`);
  }
  checkComponents(template.components, sent.components);
  return template;
}
