import type { Template } from "@/lib/inbox/sending/schemas";
import { objectsAt, textAt, valueAt, type Loose } from "@/lib/log/messages/loose";
import { typeOf, VARIABLE } from "@/lib/log/messages/template-words";

export type Values = Record<string, string>;

/** A blank in a template. */
export interface TemplateField {
  key: string;
  label: string;
  kind: "text" | "link" | "coordinates" | "time";
}

/** One parameter of Meta's request, and the fields that it is made from. */
interface Slot {
  fields: TemplateField[];
  /** The component that it goes into. */
  component: { type: string; sub_type?: string; index?: string };
  parameter: (...values: string[]) => object;
}

const MEDIA_FORMATS = ["image", "video", "document"];
/** These take products or an order, which the console cannot choose. */
const CATALOGUE_BUTTONS = ["mpm", "spm", "order_details"];
const DEGREES = String.raw`([-+]?\d+(?:[.,]\d+)?)\s*°?\s*`;
const COORDINATES = new RegExp(String.raw`^\(?${DEGREES}([NS])?[\s,;]+${DEGREES}([EW])?\)?$`, "i");

const formatOf = (component: Loose): string => textAt(component, "format")?.toLowerCase() ?? "text";
/** Meta refuses tabs, line breaks and long runs of spaces, which pasted text brings along. */
const cleaned = (value = ""): string => value.replace(/[ \t\r\n]+/g, " ").trim();

/** As maps give them: `38.5, -77.25`, `38,5 -77,25` or `38.5° N, 77.25° W`. */
function coordinatesIn(typed: string): { latitude: number; longitude: number } | undefined {
  const [, north, northSide, east, eastSide] = COORDINATES.exec(typed.replaceAll("−", "-")) ?? [];
  const degrees = (digits = "NaN", side = ""): number =>
    Number(digits.replace(",", ".")) * (/[SW]/i.test(side) ? -1 : 1);
  const [latitude, longitude] = [degrees(north, northSide), degrees(east, eastSide)];
  return Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180 ? { latitude, longitude } : undefined;
}

function variablesIn(text: string | null): string[] {
  const names = [...new Set([...(text ?? "").matchAll(VARIABLE)].map(([, name = ""]) => name))];
  // Numbered variables are sent by position, wherever they stand in the text.
  return names.sort((a, b) => Number(a) - Number(b) || 0);
}

function textParameter(name: string): Slot["parameter"] {
  return (text) => ({ type: "text", text, ...(!/^\d+$/.test(name) && { parameter_name: name }) });
}

function buttonSlots(button: Loose, place: number): Slot[] {
  const label = `Button “${textAt(button, "text") ?? place + 1}”`;
  const slot = (sub_type: string, parameter: Slot["parameter"]): Slot => ({
    fields: [{ key: `button.${place}`, label, kind: "text" }],
    component: { type: "button", sub_type, index: String(place) },
    parameter,
  });
  if (typeOf(button) === "copy_code")
    return [slot("copy_code", (coupon_code) => ({ type: "coupon_code", coupon_code }))];
  return variablesIn(textAt(button, "url")).map((name) => slot("url", textParameter(name)));
}

const LOCATION: Slot = {
  fields: [
    { key: "place.name", label: "Name of the place", kind: "text" },
    { key: "place.address", label: "Address", kind: "text" },
    { key: "place.coordinates", label: "Latitude, longitude", kind: "coordinates" },
  ],
  component: { type: "header" },
  parameter: (name, address, typed) => ({
    type: "location",
    location: { name, address, ...coordinatesIn(typed) },
  }),
};

const OFFER_END: Slot = {
  fields: [{ key: "offer", label: "End of the offer", kind: "time" }],
  component: { type: "limited_time_offer" },
  parameter: (time) => ({
    type: "limited_time_offer",
    limited_time_offer: { expiration_time_ms: Date.parse(time) },
  }),
};

function slotsOf(source: Loose): Slot[] {
  const [type, format] = [typeOf(source), formatOf(source)];
  if (type === "buttons") return objectsAt(source, "buttons").flatMap(buttonSlots);
  if (valueAt(source, "limited_time_offer", "has_expiration") === true) return [OFFER_END];
  if (format === "location") return [LOCATION];
  if (MEDIA_FORMATS.includes(format)) {
    const parameter = (link: string): object => ({ type: format, [format]: { link } });
    return [
      {
        fields: [{ key: type, label: `URL of the ${format}`, kind: "link" }],
        component: { type },
        parameter,
      },
    ];
  }
  return variablesIn(textAt(source, "text")).map((name) => ({
    fields: [
      { key: `${type}.${name}`, label: `${type === "header" ? "Header" : "Body"} {{${name}}}`, kind: "text" },
    ],
    component: { type },
    parameter: textParameter(name),
  }));
}

/** The components of each card of a carousel. */
function cardsOf({ components }: Template): Loose[][] {
  return components
    .flatMap((source) => objectsAt(source, "cards"))
    .map((card) => objectsAt(card, "components"));
}

function slotsOfCard(components: Loose[], place: number): Slot[] {
  return components.flatMap(slotsOf).map((slot) => ({
    ...slot,
    fields: slot.fields.map(({ key, label, kind }) => ({
      key: `card.${place}.${key}`,
      label: `Card ${place + 1}: ${label}`,
      kind,
    })),
  }));
}

export function fieldsOf(template: Template): TemplateField[] {
  const slots = [...template.components.flatMap(slotsOf), ...cardsOf(template).flatMap(slotsOfCard)];
  return slots.flatMap(({ fields }) => fields);
}

export function canBeFilledIn(template: Template): boolean {
  return [...template.components, ...cardsOf(template).flat()].every(
    (source) =>
      ["text", "location", ...MEDIA_FORMATS].includes(formatOf(source)) &&
      !objectsAt(source, "buttons").some((button) => CATALOGUE_BUTTONS.includes(typeOf(button))),
  );
}

export function problemWith({ key, kind }: TemplateField, values: Values, now: number): string | undefined {
  const value = cleaned(values[key]);
  if (kind === "time")
    return Date.parse(value) > now ? undefined : "Give a date and a time that is still to come.";
  if (value === "") return "Fill this in.";
  if (kind === "link" && !/^https?:\/\/\S/i.test(value)) return "Give an address that starts with https://.";
  if (kind === "coordinates" && !coordinatesIn(value))
    return "Give both in degrees, such as 38.8977, -77.0365.";
  return undefined;
}

function componentsOf(slots: Slot[], values: Values): object[] {
  const components = new Map<string, Slot["component"] & { parameters: object[] }>();
  for (const { fields, component, parameter } of slots) {
    const place = JSON.stringify(component);
    const filled = parameter(...fields.map(({ key }) => cleaned(values[key])));
    components.set(place, {
      ...component,
      parameters: [...(components.get(place)?.parameters ?? []), filled],
    });
  }
  return [...components.values()];
}

/** Meta's `template` object. */
export function filledIn(template: Template, values: Values): object {
  const components = componentsOf(template.components.flatMap(slotsOf), values);
  const cards = cardsOf(template).map((card, place) => ({
    card_index: place,
    components: componentsOf(slotsOfCard(card, place), values),
  }));
  if (cards.length > 0) components.push({ type: "carousel", cards });
  return { name: template.name, language: { code: template.language }, components };
}
