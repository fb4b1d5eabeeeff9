import {
  Check,
  CheckCheck,
  CircleAlert,
  Clock,
  Forward,
  Info,
  Smartphone,
  Zap,
  type LucideIcon,
} from "lucide-react";
import type { ReactNode } from "react";
import { cn } from "@/components/ui/cn";
import { Time } from "@/components/ui/time";
import { TONE_TEXT, type Tone } from "@/components/ui/tone";
import { textAt } from "@/lib/log/messages/loose";
import type { Message } from "@/lib/log/messages/schemas";
import { MessageContent } from "./message-content";
import { Labelled } from "./message-pieces";
import { addressOf, summaryOf } from "./names";

interface MessageBubbleProps {
  message: Message;
  /** The message that it replies to, if that is on the page. */
  quoted: Message | undefined;
  onInspect: () => void;
}

/** What the message answers: a product's page, an earlier message or an ad. */
function occasionOf(
  { referred_product, reply_to_wamid, referral }: Message,
  quoted: Message | undefined,
): string | undefined {
  const product = textAt(referred_product, "product_retailer_id");
  if (product) return `About the product ${product}`;
  if (quoted) return summaryOf(quoted);
  if (!referral) return reply_to_wamid === null ? undefined : "In reply to an earlier message";
  const advert = textAt(referral, "headline") ?? textAt(referral, "body") ?? textAt(referral, "source_url");
  const kind = textAt(referral, "source_type") === "post" ? "post" : "ad";
  return `From your ${kind}${advert ? ` “${advert}”` : ""}`;
}

export function MessageBubble({ message, quoted, onInspect }: MessageBubbleProps): ReactNode {
  const { direction, status, sender, reactions, origin, forwarded } = message;
  const isOurs = direction === "outbound";
  const failure =
    status === "failed" || (!isOurs && !message.is_placeholder) ? message.errors.at(-1) : undefined;
  const occasion = occasionOf(message, quoted);
  return (
    <div
      className={cn(
        "flex max-w-[min(85%,32rem)] flex-col",
        isOurs ? "items-end self-end" : "items-start self-start",
      )}
    >
      <div
        className={cn(
          "max-w-full space-y-1 rounded-lg border px-3 pt-2 pb-1 wrap-anywhere",
          isOurs ? "rounded-br-xs border-accent/20 bg-accent-soft" : "rounded-bl-xs bg-surface",
          status === "failed" && "border-danger/30 bg-danger-soft",
        )}
      >
        {message.group_id !== null && sender && (
          <bdi className="block text-xs font-semibold text-accent">{sender.name ?? addressOf(sender)}</bdi>
        )}
        {forwarded && (
          <Labelled icon={Forward} label={forwarded === "yes" ? "Forwarded" : "Forwarded many times"} />
        )}
        {occasion && (
          <p dir="auto" className="line-clamp-2 border-l-2 border-line-strong pl-2 text-xs text-muted">
            {occasion}
          </p>
        )}
        <MessageContent message={message} />
        {failure && <p className="text-xs text-danger">{failure.explanation ?? failure.title}</p>}
        <div className="flex flex-wrap items-center justify-end gap-x-2 text-xs text-muted tabular-nums">
          {origin === "business_app" && (
            <span className="inline-flex items-center gap-1">
              <Smartphone className="size-3" />
              From the phone
            </span>
          )}
          {message.automation && (
            <span className="inline-flex items-center gap-1" title={message.automation.name}>
              <Zap className="size-3" />
              Automatic reply
            </span>
          )}
          {message.edited_at && !message.revoked_at && <span>Edited</span>}
          <Time value={message.timestamp ?? message.created_at} style="clock" />
          {isOurs && status && <MessageStatus status={status} />}
          <button
            type="button"
            aria-label="Message details"
            title="Message details"
            onClick={onInspect}
            className="-mr-2 -ml-1 grid size-6 place-items-center rounded-sm hover:text-ink"
          >
            <Info className="size-3.5" />
          </button>
        </div>
      </div>
      {reactions.length > 0 && (
        <p className="mx-2 -mt-1.5 flex max-w-full flex-wrap gap-1 rounded-full border bg-surface px-1.5 shadow-xs">
          {reactions.map((reaction, index) => {
            const label = `${reaction.direction === "outbound" ? "You" : addressOf(reaction)} reacted with ${reaction.emoji}`;
            return (
              <span key={index} role="img" aria-label={label} title={label} className="truncate">
                {reaction.emoji}
              </span>
            );
          })}
        </p>
      )}
    </div>
  );
}

const LOOKS = new Map<string, [label: string, icon: LucideIcon, tone: Tone]>([
  ["received", ["Received", Check, "neutral"]],
  ["accepted", ["Accepted by Meta", Clock, "neutral"]],
  ["sent", ["Sent", Check, "neutral"]],
  ["delivered", ["Delivered", CheckCheck, "neutral"]],
  ["read", ["Read", CheckCheck, "accent"]],
  ["played", ["Played", CheckCheck, "accent"]],
  ["failed", ["Failed", CircleAlert, "danger"]],
]);

/** Takes any word, since Meta adds statuses. */
export function MessageStatus({ status }: { status: string }): ReactNode {
  const [label, Icon, tone] = LOOKS.get(status) ?? [status, Clock, "neutral"];
  return (
    <span className={cn("inline-flex items-center gap-1 align-top font-medium", TONE_TEXT[tone])}>
      <Icon className="size-3.5" />
      {label}
    </span>
  );
}
