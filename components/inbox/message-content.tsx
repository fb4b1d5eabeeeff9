import {
  ClipboardList,
  ContactRound,
  LayoutTemplate,
  MapPin,
  MousePointerClick,
  ShoppingBag,
  type LucideIcon,
} from "lucide-react";
import type { ReactNode } from "react";
import { idAt, objectsAt, textAt, valueAt } from "@/lib/log/messages/loose";
import type { Message } from "@/lib/log/messages/schemas";
import { MessageMedia } from "./message-media";
import { absenceOf, summaryOf } from "./names";

const MEDIA_TYPES = ["image", "sticker", "video", "audio", "document"];

function Labelled({
  icon: Icon,
  label,
  children,
}: {
  icon: LucideIcon;
  label: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <div>
      <p className="flex items-center gap-1.5 text-xs font-medium text-muted">
        <Icon className="size-3.5 shrink-0" />
        {label}
      </p>
      {children}
    </div>
  );
}

function Lines({ lines }: { lines: (string | null)[] }): ReactNode {
  return (
    <p dir="auto" className="whitespace-pre-wrap">
      {lines.filter(Boolean).join("\n")}
    </p>
  );
}

function Location({ content }: { content: unknown }): ReactNode {
  const [latitude, longitude] = ["latitude", "longitude"].map((key) => Number(valueAt(content, key)));
  return (
    <Labelled icon={MapPin} label="Location">
      <Lines lines={[textAt(content, "name"), textAt(content, "address")]} />
      {Number.isFinite(latitude) && Number.isFinite(longitude) && (
        <a
          className="link tabular-nums"
          target="_blank"
          rel="noreferrer"
          href={`https://www.openstreetmap.org/?mlat=${latitude}&mlon=${longitude}`}
        >
          {latitude}, {longitude}
        </a>
      )}
    </Labelled>
  );
}

/** The buttons or list rows that the business offered. */
function Choices({ content }: { content: unknown }): ReactNode {
  const titles = [
    ...objectsAt(content, "action", "buttons").map((button) => textAt(button, "reply", "title")),
    ...objectsAt(content, "action", "sections").flatMap((section) =>
      objectsAt(section, "rows").map((row) => textAt(row, "title")),
    ),
    textAt(content, "action", "parameters", "display_text"),
  ].filter(Boolean);
  return titles.length === 0 ? null : (
    <ul aria-label="Choices" className="flex flex-wrap gap-1 pt-1">
      {titles.map((title, index) => (
        <li
          key={index}
          className="rounded-md border border-line-strong bg-surface px-2 py-0.5 text-xs font-medium"
        >
          {title}
        </li>
      ))}
    </ul>
  );
}

export function MessageContent({ message }: { message: Message }): ReactNode {
  const { type, content, text } = message;
  if (absenceOf(message) || type === null) return <p className="text-muted italic">{summaryOf(message)}</p>;
  const words = text !== null && <Lines lines={[text]} />;
  if (MEDIA_TYPES.includes(type)) {
    return (
      <>
        <MessageMedia type={type} content={content} phoneNumberId={message.phone_number_id} />
        {words}
      </>
    );
  }
  if (type === "location") return <Location content={content} />;
  if (valueAt(content, "nfm_reply")) {
    return (
      <Labelled icon={ClipboardList} label="Filled in a form">
        <p className="font-mono text-xs">{textAt(content, "nfm_reply", "response_json")}</p>
      </Labelled>
    );
  }
  if (type === "button" || valueAt(content, "button_reply") || valueAt(content, "list_reply"))
    return (
      <Labelled icon={MousePointerClick} label="Chose">
        {words}
      </Labelled>
    );
  if (type === "template") {
    const values = objectsAt(content, "components").flatMap((part) => objectsAt(part, "parameters"));
    return (
      <Labelled icon={LayoutTemplate} label={summaryOf(message)}>
        <Lines lines={values.map((value) => textAt(value, "text"))} />
      </Labelled>
    );
  }
  if (type === "contacts") {
    const lines = objectsAt({ content }, "content").flatMap((card) => [
      textAt(card, "name", "formatted_name"),
      ...objectsAt(card, "phones").map((phone) => textAt(phone, "phone")),
    ]);
    return (
      <Labelled icon={ContactRound} label="Contact card">
        <Lines lines={lines} />
      </Labelled>
    );
  }
  if (type === "order") {
    const items = objectsAt(content, "product_items").map(
      (item) => `${idAt(item, "quantity") ?? 1} × ${idAt(item, "product_retailer_id")}`,
    );
    return (
      <Labelled icon={ShoppingBag} label="Order">
        <Lines lines={[...items, text]} />
      </Labelled>
    );
  }
  return (
    <>
      {words || <p className="text-muted italic">{summaryOf(message)}</p>}
      <Choices content={content} />
    </>
  );
}
