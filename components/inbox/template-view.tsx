"use client";

import type { UseQueryResult } from "@tanstack/react-query";
import { LayoutTemplate, Tag } from "lucide-react";
import type { ReactNode } from "react";
import { useApiQuery } from "@/components/api/use-api";
import { formatTime } from "@/components/ui/format";
import { MINUTE } from "@/lib/base/clock";
import type { Template } from "@/lib/inbox/sending/schemas";
import { MEDIA_TYPES } from "@/lib/log/messages/files";
import { objectsAt, textAt } from "@/lib/log/messages/loose";
import type { Message, TemplateCard, TemplateWords } from "@/lib/log/messages/schemas";
import { templateWords, textOfParameter } from "@/lib/log/messages/template-words";
import { MessageMedia } from "./message-media";
import { Choices, Labelled, Lines, Location } from "./message-pieces";

export function useTemplates(
  phoneNumberId: string | null,
  enabled = true,
): UseQueryResult<{ data: Template[] }> {
  // Meta allows few management calls an hour.
  return useApiQuery(
    "/v1/templates",
    { query: { phone_number_id: phoneNumberId ?? "" } },
    { staleTime: 5 * MINUTE, retry: false, enabled },
  );
}

interface CardViewProps {
  card: TemplateCard;
  phoneNumberId: string | null;
  children?: ReactNode;
}

export function CardView({ card, phoneNumberId, children }: CardViewProps): ReactNode {
  const { type = "", content } = card.attachment ?? {};
  return (
    <div className="space-y-1">
      {type === "location" && <Location content={content} />}
      {type === "product" && <Lines lines={[`Product ${textAt(content, "product_retailer_id")}`]} />}
      {MEDIA_TYPES.includes(type) && (
        <MessageMedia type={type} content={content} phoneNumberId={phoneNumberId} />
      )}
      <Lines lines={[card.header]} className="font-semibold" />
      {children}
      <Lines lines={[card.body]} />
      <Lines lines={[card.footer]} className="text-xs text-muted" />
      <Choices choices={card.buttons} />
    </div>
  );
}

/** A template as the contact sees it, in a message and before it is sent. */
export function TemplateView({
  words,
  phoneNumberId,
}: {
  words: TemplateWords;
  phoneNumberId: string | null;
}): ReactNode {
  const { offer, cards } = words;
  const end = offer?.expires_at ? `, until ${formatTime(offer.expires_at, "minute")}` : "";
  return (
    <div className="space-y-2">
      <CardView card={words} phoneNumberId={phoneNumberId}>
        {offer && <Labelled icon={Tag} label={`${offer.text ?? "Offer"}${end}`} />}
      </CardView>
      {cards.map((card, place) => (
        <div
          key={place}
          role="group"
          aria-label={`Card ${place + 1}`}
          className="rounded-md border bg-surface p-2"
        >
          <CardView card={card} phoneNumberId={phoneNumberId} />
        </div>
      ))}
    </div>
  );
}

/** Where the words were not recorded with the message, today's are the best that can be had. */
export function SentTemplate({ message }: { message: Message }): ReactNode {
  const { content, template: recorded, phone_number_id } = message;
  const [name, language] = [textAt(content, "name"), textAt(content, "language", "code")];
  const today = useTemplates(phone_number_id, recorded === null).data?.data.find(
    (each) => each.name === name && each.language === language,
  );
  const words = recorded ?? (today && templateWords(today, content));
  const values = objectsAt(content, "components").flatMap((part) => objectsAt(part, "parameters"));
  return (
    <Labelled icon={LayoutTemplate} label={`Template ${name ?? ""}`}>
      {words ? (
        <TemplateView words={words} phoneNumberId={phone_number_id} />
      ) : (
        <Lines lines={values.map(textOfParameter)} />
      )}
      {!recorded && (
        <p className="text-xs text-muted italic">
          Its words were not recorded{today && ", so these are today's"}.
        </p>
      )}
    </Labelled>
  );
}
