// The numbers here are from ranges that are reserved for fiction.
import { DAY } from "@/lib/base/clock";
import { textAt } from "@/lib/log/messages/loose";
import { NUMBERS } from "./conversations";
import type { SentMessage } from "./meta-stand-in/state";
import { TEMPLATES } from "./templates";

export const CAMPAIGN = "autumn-lamps";

interface Status {
  status: string;
  errors?: object[];
  pricing?: object;
}

const reaching = (...words: string[]): Status[] => words.map((status) => ({ status }));
const failing = (code: number, title: string): Status[] => [{ status: "failed", errors: [{ code, title }] }];
const READ = reaching("sent", "delivered", "read");

/** What becomes of the campaign's messages, and of how many. */
const FATES: [count: number, statuses: Status[]][] = [
  [12, READ],
  [6, reaching("sent", "delivered")],
  [3, reaching("sent")],
  [2, failing(131049, "This message was not delivered to maintain healthy ecosystem engagement")],
  [1, failing(131026, "Message undeliverable")],
];
const PREFIXES = ["120255501", "4477009001", "120255501", "141655501"];

const FATES_BY_RECIPIENT = new Map(
  FATES.flatMap(([count, statuses]) => Array<Status[]>(count).fill(statuses)).map((statuses, index) => [
    `${PREFIXES[index % PREFIXES.length]}${70 + index}`,
    statuses,
  ]),
);

/** The bodies for `POST /v1/messages`. */
export const CAMPAIGN_MESSAGES: object[] = [...FATES_BY_RECIPIENT.keys()].map((to) => ({
  from: NUMBERS[0]?.phone_number_id,
  to,
  type: "template",
  template: {
    name: "weekend_offer",
    language: { code: "en_US" },
    components: [
      {
        type: "limited_time_offer",
        parameters: [
          { type: "limited_time_offer", limited_time_offer: { expiration_time_ms: Date.now() + 3 * DAY } },
        ],
      },
      { type: "body", parameters: [{ type: "text", text: "there" }] },
      {
        type: "button",
        sub_type: "copy_code",
        index: 0,
        parameters: [{ type: "coupon_code", coupon_code: "LAMPS20" }],
      },
      { type: "button", sub_type: "url", index: 1, parameters: [{ type: "text", text: "lamps" }] },
    ],
  },
  biz_opaque_callback_data: CAMPAIGN,
}));

/** What Meta reports of a message that it can deliver. It charges for templates only. */
export function statusesOf({ addressee, body }: SentMessage): Status[] {
  const template = TEMPLATES.find(({ name }) => name === textAt(body, "template", "name"));
  const pricing = {
    billable: template !== undefined,
    pricing_model: "PMP",
    category: template?.category?.toLowerCase() ?? "service",
  };
  const fate = body.biz_opaque_callback_data === CAMPAIGN ? FATES_BY_RECIPIENT.get(addressee.id) : undefined;
  return (fate ?? READ).map((status) =>
    status.status === "sent" || status.status === "delivered" ? { ...status, pricing } : status,
  );
}
