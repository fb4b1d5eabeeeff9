/** Every field is plain text. */
export interface MailContent {
  subject: string;
  /** The subject unless given. */
  heading?: string;
  paragraphs: string[];
  facts?: [label: string, value: string][];
  action?: { label: string; url: string };
  footer?: string;
}

export interface RenderedMail {
  subject: string;
  text: string;
  html: string;
}

const FONT = "font-family:-apple-system,'Segoe UI',Helvetica,Arial,sans-serif;font-size:15px;line-height:1.5";
const MUTED = "color:#5c6370";
const BUTTON =
  "display:inline-block;padding:10px 16px;border-radius:6px;background:#16181d;color:#fff;font-weight:600;text-decoration:none";

/** A name with a line break in it must not pass for a line of Postern's own. */
function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029]+/gu, " ").trim();
}

function escaped(text: string): string {
  return oneLine(text).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

function asText({ subject, heading = subject, paragraphs, facts = [], action, footer }: MailContent): string {
  const blocks = [
    ...[heading, ...paragraphs].map(oneLine),
    facts.map(([label, value]) => oneLine(`${label}: ${value}`)).join("\n"),
    action && `${oneLine(action.label)}:\n${oneLine(action.url)}`,
    footer && `-- \n${oneLine(footer)}`,
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

function asHtml({ subject, heading = subject, paragraphs, facts = [], action, footer }: MailContent): string {
  const rows = facts.map(
    ([label, value]) =>
      `<tr><td style="padding:3px 16px 3px 0;vertical-align:top;white-space:nowrap;${MUTED}">${escaped(label)}</td>` +
      `<td style="padding:3px 0;overflow-wrap:anywhere">${escaped(value)}</td></tr>`,
  );
  return [
    `<!doctype html><html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">`,
    `<title>${escaped(subject)}</title></head>`,
    `<body style="margin:0;padding:24px 12px;background:#f5f6f8;color:#16181d;${FONT}">`,
    `<div style="max-width:540px;margin:0 auto;padding:24px;border:1px solid #e2e4e9;border-radius:8px;background:#fff">`,
    `<p style="margin:0 0 12px;font-weight:600;${MUTED}">Postern</p>`,
    `<h1 style="margin:0 0 12px;font-size:20px;line-height:1.3">${escaped(heading)}</h1>`,
    ...paragraphs.map((paragraph) => `<p style="margin:0 0 12px">${escaped(paragraph)}</p>`),
    rows.length > 0 && `<table role="presentation" style="border-collapse:collapse">${rows.join("")}</table>`,
    action &&
      `<p style="margin:20px 0 0"><a href="${escaped(action.url)}" style="${BUTTON}">${escaped(action.label)}</a></p>`,
    footer && `<p style="margin:20px 0 0;font-size:13px;${MUTED}">${escaped(footer)}</p>`,
    `</div></body></html>`,
  ]
    .filter(Boolean)
    .join("\n");
}

export function renderMail(content: MailContent): RenderedMail {
  return { subject: oneLine(content.subject), text: asText(content), html: asHtml(content) };
}
