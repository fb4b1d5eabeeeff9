import { idAt, objectsAt, textAt, valueAt, type Loose } from "./loose";
import type { TemplateCard, TemplateWords } from "./schemas";

// Meta's request holds only a template's values, and its list only the words around them. This joins the two, and is
// safe for the browser.

export const VARIABLE = /\{\{\s*(\w+)\s*\}\}/g;

/** Meta writes these in capitals in a template, and takes either case in a request. */
export const typeOf = (component: unknown): string => textAt(component, "type")?.toLowerCase() ?? "";

const partOf = (components: Loose[], type: string): Loose | undefined =>
  components.find((component) => typeOf(component) === type);

export function textOfParameter(parameter: unknown): string | null {
  const type = typeOf(parameter);
  return textAt(parameter, type) ?? idAt(parameter, type) ?? textAt(parameter, type, "fallback_value");
}

/** A variable with no value stays as it is. */
function fill(text: string | null, sent: Loose | undefined): string | null {
  const parameters = objectsAt(sent, "parameters");
  const parameterFor = (name: string): Loose | undefined =>
    parameters.find(({ parameter_name }) => parameter_name === name) ?? parameters[Number(name) - 1];
  return (
    text?.replace(VARIABLE, (blank, name: string) => textOfParameter(parameterFor(name)) ?? blank) ?? null
  );
}

function buttonsOf(defined: Loose[], sent: Loose[]): TemplateCard["buttons"] {
  return objectsAt(partOf(defined, "buttons"), "buttons").map((button, place) => {
    const given = sent.find((each) => typeOf(each) === "button" && Number(each.index) === place);
    const code = textAt(objectsAt(given, "parameters")[0], "coupon_code");
    return {
      text: textAt(button, "text") ?? typeOf(button).replaceAll("_", " "),
      target: fill(textAt(button, "url"), given) ?? textAt(button, "phone_number") ?? code,
    };
  });
}

function cardOf(defined: Loose[], sent: Loose[]): TemplateCard {
  const textOf = (type: string): string | null =>
    fill(textAt(partOf(defined, type), "text"), partOf(sent, type));
  const header = textOf("header");
  const [attached] = header === null ? objectsAt(partOf(sent, "header"), "parameters") : [];
  return {
    attachment: attached
      ? { type: typeOf(attached), content: valueAt(attached, typeOf(attached)) ?? null }
      : null,
    header,
    body: textOf("body"),
    footer: textOf("footer"),
    buttons: buttonsOf(defined, sent),
  };
}

function offerOf(defined: Loose[], sent: Loose[]): TemplateWords["offer"] {
  const type = "limited_time_offer";
  const offer = partOf(defined, type);
  if (!offer) return null;
  const [given] = objectsAt(partOf(sent, type), "parameters");
  const end = new Date(Number(idAt(given, type, "expiration_time_ms") ?? NaN));
  return {
    text: textAt(offer, type, "text"),
    expires_at: end.getUTCFullYear() < 10_000 ? end.toISOString() : null,
  };
}

/** `template` is as Meta lists it, and `content` is the `template` object of a request that sends it. */
export function templateWords(template: unknown, content: unknown): TemplateWords {
  const [defined, sent] = [objectsAt(template, "components"), objectsAt(content, "components")];
  const definedCards = objectsAt(partOf(defined, "carousel"), "cards");
  const cards = objectsAt(partOf(sent, "carousel"), "cards")
    .toSorted((a, b) => Number(a.card_index) - Number(b.card_index))
    // A carousel of products is sent with more cards than it defines, all alike.
    .map((card, place) =>
      cardOf(objectsAt(definedCards[place] ?? definedCards[0], "components"), objectsAt(card, "components")),
    );
  return { ...cardOf(defined, sent), offer: offerOf(defined, sent), cards };
}
