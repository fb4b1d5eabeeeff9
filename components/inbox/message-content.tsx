import type { ReactNode } from "react";
import { MEDIA_TYPES } from "@/lib/log/messages/files";
import { objectsAt, textAt, valueAt } from "@/lib/log/messages/loose";
import type { Message, TemplateCard } from "@/lib/log/messages/schemas";
import { MessageMedia } from "./message-media";
import { Labelled, Lines, Location } from "./message-pieces";
import { absenceOf, summaryOf } from "./names";
import { readingOf } from "./readings";
import { CardView, SentTemplate } from "./template-view";

/** An interactive message of the business's has the same parts as a template. */
function cardOf({ content, text }: Message): TemplateCard {
  const headerType = textAt(content, "header", "type") ?? "text";
  const action = valueAt(content, "action");
  const choice = (title: string | null, target: string | null = null): TemplateCard["buttons"] =>
    title === null ? [] : [{ text: title, target }];
  return {
    attachment: { type: headerType, content: valueAt(content, "header", headerType) },
    header: textAt(content, "header", "text"),
    body: text,
    footer: textAt(content, "footer", "text"),
    buttons: [
      ...objectsAt(action, "buttons").flatMap((button) => choice(textAt(button, "reply", "title"))),
      ...objectsAt(action, "sections")
        .flatMap((section) => [...objectsAt(section, "rows"), ...objectsAt(section, "product_items")])
        .flatMap((row) =>
          choice(textAt(row, "title") ?? textAt(row, "product_retailer_id"), textAt(row, "description")),
        ),
      ...choice(textAt(action, "parameters", "display_text"), textAt(action, "parameters", "url")),
      ...choice(textAt(action, "parameters", "flow_cta") ?? textAt(action, "product_retailer_id")),
    ],
  };
}

export function MessageContent({ message }: { message: Message }): ReactNode {
  const { type, content, text, phone_number_id: phoneNumberId, archived_files: archived } = message;
  const summary = <p className="text-muted italic">{summaryOf(message)}</p>;
  if (absenceOf(message) || type === null) return summary;
  if (type === "location") return <Location content={content} />;
  if (type === "template") return <SentTemplate message={message} />;
  if (MEDIA_TYPES.includes(type)) {
    return (
      <>
        <MessageMedia type={type} content={content} phoneNumberId={phoneNumberId} archived={archived} />
        <Lines lines={[text]} />
      </>
    );
  }
  const reading = readingOf(message);
  if (reading) {
    return (
      <Labelled icon={reading.icon} label={reading.label}>
        <Lines lines={reading.lines} />
        {reading.files?.map((file, index) => (
          <MessageMedia
            key={index}
            type="document"
            content={file}
            phoneNumberId={phoneNumberId}
            archived={archived}
          />
        ))}
      </Labelled>
    );
  }
  return (
    <>
      {text === null && summary}
      <CardView card={cardOf(message)} phoneNumberId={phoneNumberId} />
    </>
  );
}
