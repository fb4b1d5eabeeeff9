import {
  ClipboardList,
  ContactRound,
  Info,
  MessageCircleQuestion,
  MousePointerClick,
  Phone,
  ShoppingBag,
  type LucideIcon,
} from "lucide-react";
import { formatTime } from "@/components/ui/format";
import { idAt, objectAt, objectsAt, textAt, timeAt, valueAt, type Loose } from "@/lib/log/messages/loose";
import type { Message } from "@/lib/log/messages/schemas";

/** A message that is data rather than text, put into words. */
export interface Reading {
  icon: LucideIcon;
  label: string;
  lines: (string | null)[];
  /** Meta's objects for the files that were uploaded in a form. */
  files?: Loose[];
}

const spaced = (name: string): string => name.replaceAll("_", " ");
const isFile = (value: unknown): value is Loose =>
  idAt(value, "id") !== null && textAt(value, "mime_type") !== null;

/** Meta's form builder names a field like `screen_0_First_name_1`. */
function questionOf(key: string): string {
  return spaced(key.replace(/^screen_\d+_(.+)_\d+$/, "$1")).replace(/^./u, (first) => first.toUpperCase());
}

function answerLines(key: string, answer: unknown): string[] {
  if (isFile(answer) || answer === null || key === "flow_token") return [];
  const isNested = (value: unknown): value is object => typeof value === "object" && value !== null;
  if (Array.isArray(answer) && answer.some(isNested)) return answer.flatMap((each) => answerLines(key, each));
  if (isNested(answer) && !Array.isArray(answer))
    return Object.entries(answer).flatMap(([inner, value]) => answerLines(inner, value));
  const words = [answer].flat().map((value) => (typeof value === "boolean" ? (value ? "Yes" : "No") : value));
  return [`${questionOf(key)}: ${words.join(", ")}`];
}

function parseAnswers(json: string): unknown {
  try {
    // A long number, such as a file's id or an order's, would be rounded.
    return JSON.parse(json, (_, value: unknown, parsed?: { source?: string }) =>
      typeof value === "number" ? (parsed?.source ?? value) : value,
    );
  } catch {
    return json;
  }
}

function formReading(reply: Loose): Reading {
  const json = reply.response_json ?? null;
  const answers = typeof json === "string" ? parseAnswers(json) : json;
  const files = Object.values(answers ?? {})
    .flat()
    .filter(isFile);
  return { icon: ClipboardList, label: "Filled in a form", lines: answerLines("answer", answers), files };
}

function callPermissionReading(reply: Loose): Reading {
  const end = timeAt(reply, "expiration_timestamp");
  const span =
    reply.is_permanent === true ? " at any time" : end ? ` until ${formatTime(end, "minute")}` : "";
  const answer = reply.response === "accept" ? `You may call them${span}.` : "You may not call them.";
  const cause = reply.response_source === "automatic" ? "WhatsApp set this by itself." : null;
  return { icon: Phone, label: "Call permission", lines: [answer, cause] };
}

function cardLines(card: Loose): (string | null)[] {
  const each = (list: string, key: string): (string | null)[] =>
    objectsAt(card, list).map((item) => textAt(item, key));
  return [
    textAt(card, "name", "formatted_name") ??
      /^FN[^:\n]*:(.+)$/m.exec(textAt(card, "vcard") ?? "")?.[1] ??
      null,
    textAt(card, "org", "company"),
    ...each("phones", "phone"),
    ...each("emails", "email"),
    ...objectsAt(card, "addresses").map((address) =>
      ["street", "zip", "city", "state", "country"].flatMap((key) => textAt(address, key) ?? []).join(", "),
    ),
    ...each("urls", "url"),
  ];
}

function orderLine(item: Loose): string {
  const price =
    item.item_price === undefined ? "" : ` at ${item.item_price} ${textAt(item, "currency") ?? ""}`;
  return `${idAt(item, "quantity") ?? 1} × ${idAt(item, "product_retailer_id")}${price}`;
}

function withheld(kind: string | null): Reading {
  const label = `A message that WhatsApp did not pass on${kind ? ` (${spaced(kind)})` : ""}`;
  return { icon: MessageCircleQuestion, label, lines: [] };
}

function interactiveReading({ content, text }: Message): Reading | undefined {
  const [form, permission] = [objectAt(content, "nfm_reply"), objectAt(content, "call_permission_reply")];
  if (form) return formReading(form);
  if (permission) return callPermissionReading(permission);
  if (valueAt(content, "button_reply") ?? valueAt(content, "list_reply"))
    return {
      icon: MousePointerClick,
      label: "Chose",
      lines: [text, textAt(content, "list_reply", "description")],
    };
  return content === null ? withheld(null) : undefined;
}

export function readingOf(message: Message): Reading | undefined {
  const { type, content, text } = message;
  switch (type) {
    case "interactive":
      return interactiveReading(message);
    case "button":
      return { icon: MousePointerClick, label: "Chose", lines: [text] };
    case "contacts":
      return {
        icon: ContactRound,
        label: "Contact card",
        lines: objectsAt({ content }, "content").flatMap(cardLines),
      };
    case "order":
      return {
        icon: ShoppingBag,
        label: "Order",
        lines: [...objectsAt(content, "product_items").map(orderLine), text],
      };
    case "system":
      return { icon: Info, label: "Notice from WhatsApp", lines: [text] };
    case "request_welcome":
      return { icon: Info, label: "Opened the chat for the first time", lines: [] };
    case "unsupported":
    case "unknown":
      return withheld(textAt(content, "type"));
    default:
      return undefined;
  }
}
