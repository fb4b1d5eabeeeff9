import type { Template } from "@/lib/inbox/sending/schemas";
import { objectsAt, textAt, type Loose } from "@/lib/log/messages/loose";

export type Values = Record<string, string>;

/** A blank in a template. */
export interface TemplateField {
  key: string;
  label: string;
  /** The component of Meta's request that it goes into. */
  component: { type: string; sub_type?: string; index?: string };
  parameter: (value: string) => object;
}

const VARIABLE = /\{\{\s*(\w+)\s*\}\}/g;
const MEDIA_FORMATS = ["image", "video", "document"];

const typeOf = (component: Loose): string => textAt(component, "type")?.toLowerCase() ?? "";

function variablesIn(text: string | null): string[] {
  const names = [...new Set([...(text ?? "").matchAll(VARIABLE)].map(([, name = ""]) => name))];
  // Numbered variables are sent by position, wherever they stand in the text.
  return names.sort((a, b) => Number(a) - Number(b) || 0);
}

function textParameter(name: string): TemplateField["parameter"] {
  return (text) => ({ type: "text", text, ...(!/^\d+$/.test(name) && { parameter_name: name }) });
}

function buttonFields(button: Loose, place: number): TemplateField[] {
  const label = `Button “${textAt(button, "text") ?? place + 1}”`;
  const field = (sub_type: string, parameter: TemplateField["parameter"]): TemplateField => ({
    key: `button.${place}`,
    label,
    component: { type: "button", sub_type, index: String(place) },
    parameter,
  });
  if (typeOf(button) === "copy_code")
    return [field("copy_code", (coupon_code) => ({ type: "coupon_code", coupon_code }))];
  return variablesIn(textAt(button, "url")).map((name) => field("url", textParameter(name)));
}

export function fieldsOf({ components }: Template): TemplateField[] {
  return components.flatMap((source): TemplateField[] => {
    const type = typeOf(source);
    const format = textAt(source, "format")?.toLowerCase() ?? "";
    if (type === "buttons") return objectsAt(source, "buttons").flatMap(buttonFields);
    if (MEDIA_FORMATS.includes(format)) {
      const parameter = (link: string): object => ({ type: format, [format]: { link } });
      return [{ key: type, label: `URL of the ${format}`, component: { type }, parameter }];
    }
    return variablesIn(textAt(source, "text")).map((name) => ({
      key: `${type}.${name}`,
      label: `${type === "header" ? "Header" : "Body"} {{${name}}}`,
      component: { type },
      parameter: textParameter(name),
    }));
  });
}

/** The template's text with the values given so far. */
export function previewOf({ components }: Template, values: Values): string {
  return components
    .flatMap(
      (source) =>
        textAt(source, "text")?.replace(
          VARIABLE,
          (blank, name) => values[`${typeOf(source)}.${name}`] || blank,
        ) ?? [],
    )
    .join("\n");
}

/** Meta's `template` object. */
export function filledIn(template: Template, values: Values): object {
  const components = new Map<string, TemplateField["component"] & { parameters: object[] }>();
  for (const { key, component, parameter } of fieldsOf(template)) {
    const place = JSON.stringify(component);
    const parameters = [...(components.get(place)?.parameters ?? []), parameter(values[key]?.trim() ?? "")];
    components.set(place, { ...component, parameters });
  }
  return { name: template.name, language: { code: template.language }, components: [...components.values()] };
}
