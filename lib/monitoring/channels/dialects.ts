import { standard } from "@/lib/delivery/formats/standard";
import type { News } from "./announce";
import type { ChannelType } from "./schemas";

/** How one type of channel is spoken to. `key` is its routing key or signing secret. */
interface Dialect {
  body(news: News, key: string): object;
  sign?(key: string, message: { id: string; body: Uint8Array[]; now: Date }): Record<string, string>;
  /** Whether a 400 means that the same message will never be taken. */
  refusesForGood: boolean;
  /** For a 4xx other than 429. */
  fix: string;
}

/** Discord takes 2,000 characters in all, which is the least of the three. */
const CHAT_TEXT_LENGTH = 1500;
const PAGERDUTY_SUMMARY_LENGTH = 1024;

function titleOf({ alert, workspace }: News): string {
  return workspace.is_client ? `${workspace.name}: ${alert.title}` : alert.title;
}

function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029]+/gu, " ");
}

function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).toWellFormed()}…`;
}

/**
 * Slack reads `<…>` as a mention or a link. Mattermost and Discord also act on a bare `@channel` and on `[text](url)`,
 * which a space of no width breaks up.
 */
function asChatText(text: string): string {
  return oneLine(text)
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;")
    .replace(/@|\](?=\()/g, "$&\u200b");
}

/** Only `text`, since Mattermost and Discord do not show Slack's blocks. */
const slack: Dialect = {
  body(news) {
    const { alert } = news;
    const lines =
      news.type === "alert.resolved"
        ? [`✅ Resolved: ${titleOf(news)}`]
        : [
            `${alert.severity === "info" ? "ℹ️" : "🚨"} ${titleOf(news)}`,
            alert.summary,
            ...(alert.remedy ? [alert.remedy] : []),
            ...alert.facts.map(({ label, value }) => `${label}: ${value}`),
          ];
    const words = clip(lines.map(asChatText).join("\n"), CHAT_TEXT_LENGTH).replace(/&\w*…$/, "…");
    return { text: `${words}\n<${alert.url}|${asChatText(alert.url_label)}>` };
  },
  refusesForGood: true,
  fix: "Check that the incoming webhook and its channel still exist, or make a new one and save its URL. Discord's must end in /slack.",
};

const pagerduty: Dialect = {
  body(news, routing_key) {
    const { alert, workspace } = news;
    if (news.type === "alert.resolved") return { routing_key, event_action: "resolve", dedup_key: alert.id };
    const facts = Object.fromEntries(alert.facts.map(({ label, value }) => [label, value]));
    return {
      routing_key,
      event_action: "trigger",
      dedup_key: alert.id,
      payload: {
        summary: clip(oneLine(titleOf(news)), PAGERDUTY_SUMMARY_LENGTH),
        source: new URL(alert.url).hostname,
        severity: alert.severity,
        timestamp: news.timestamp,
        component: alert.subject_id ?? undefined,
        group: workspace.name,
        class: alert.kind,
        custom_details: { "What happened": alert.summary, "What to do": alert.remedy ?? undefined, ...facts },
      },
      client: "Postern",
      client_url: alert.url,
      links: [{ href: alert.url, text: alert.url_label }],
    };
  },
  refusesForGood: true,
  fix: "Check that routing_key is the 32-character key of an Events API v2 integration, and that the URL is that of your account's region.",
};

const webhook: Dialect = {
  body: (news) => news,
  sign: (secret, message) => standard.sign([secret], message),
  // A receiver with the wrong secret may answer 400 too, and that can be mended.
  refusesForGood: false,
  fix: "Check the URL, and that the receiver verifies the raw body with this channel's secret.",
};

export const DIALECTS: Record<ChannelType, Dialect> = { slack, pagerduty, webhook };
