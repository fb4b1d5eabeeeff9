import type { FormatName } from "@/lib/delivery/formats/schemas";

/** Where a format's body has each fact, as code that holds for events of every type. */
interface Places {
  setUp: string;
  type: string;
  name: string;
  text: string;
  others: Record<string, string>;
}

const ENVELOPE: Places = {
  setUp: "const { message, status, contacts } = event.data;",
  type: "event.type",
  name: "contacts?.[0]?.profile?.name",
  text: "message?.text?.body",
  others: {
    id: "event.id",
    time: "event.created_at",
    wamid: "event.wamid",
    phone: "event.wa_id",
    status: "status?.status",
  },
};

const PLACES: Record<FormatName, Places> = {
  whabuzz: ENVELOPE,
  standard: ENVELOPE,
  cosend: {
    setUp: "const object = event.data.object;",
    type: "event.type",
    name: "object?.sender?.name",
    text: "object?.text",
    others: {
      id: "event.id",
      time: "event.created_at",
      wamid: "object?.wamid",
      phone: "object?.sender?.wa_id",
      status: "object?.status",
    },
  },
  meta: {
    setUp: `const change = event?.entry?.[0]?.changes?.[0];
  const message = change?.value?.messages?.[0];
  const status = change?.value?.statuses?.[0];`,
    type: "change?.field",
    name: "change?.value?.contacts?.[0]?.profile?.name",
    text: "message?.text?.body",
    others: {
      time: "(message ?? status)?.timestamp",
      wamid: "(message ?? status)?.id",
      phone: "message?.from ?? status?.recipient_id",
      status: "status?.status",
    },
  },
};

function slackMessage({ setUp, type, name, text }: Places): string {
  return `// Slack would read a customer's <!channel> as a mention.
const escape = (text) =>
  text
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;");

export default (event) => {
  ${setUp}
  const name = ${name};
  const text = ${text};
  const line = text
    ? \`\${name ?? "Message"}: \${text}\`
    : \`WhatsApp event: \${${type}}\`;
  return { body: { text: escape(line) } };
};
`;
}

function flatRow({ setUp, others, ...facts }: Places): string {
  const columns = Object.entries({ ...others, ...facts }).map(
    ([column, place]) => `      ${column}: ${place} ?? null,`,
  );
  return `// Every row has the same columns, whatever its event.
export default (event) => {
  ${setUp}
  return {
    body: {
${columns.join("\n")}
    },
  };
};
`;
}

/** Code to start from, written for what that format sends. */
export function transformStarters(format: FormatName): { label: string; text: string }[] {
  return [
    { label: "Slack message", text: slackMessage(PLACES[format]) },
    { label: "Flat row", text: flatRow(PLACES[format]) },
  ];
}
