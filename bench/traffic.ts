import { randomBytes } from "node:crypto";

const CONTACTS = 1000;
const STATUSES = ["sent", "delivered", "read"];

/** The account of that number, and its one phone number. */
export function accountOf(number: number): { wabaId: string; phoneNumberId: string } {
  const first = 300_000_000_000_001 + 10 * number;
  return { wabaId: String(first), phoneNumberId: String(first + 1) };
}

export interface Traffic {
  /** The next single-event POST, which carries `index` for the receiver to find. */
  next(): { index: number; body: string };
  readonly count: number;
}

export const INDEX_MARK = "bench#";

export function contactNumber(index: number): string {
  return String(15_550_000_000 + (index % CONTACTS));
}

/** As long as Meta's, and as scattered over an index. */
function newWamid(): string {
  return `wamid.HBgLMTU1NTAwMDAwMDAVAgASGB${randomBytes(21).toString("base64")}`;
}

/** One inbound message, then three statuses of a message sent to the same contact, over and over. The contacts are dealt to `accounts` in turn. */
export function createTraffic(accounts = [accountOf(0)]): Traffic {
  let count = 0;
  let sentWamid = "";

  function members(index: number): string {
    const contact = contactNumber(Math.floor(index / 4));
    const timestamp = `"timestamp":"${Math.floor(Date.now() / 1000)}"`;
    const status = STATUSES[(index % 4) - 1];
    if (status) {
      return (
        `"statuses":[{"id":"${sentWamid}","status":"${status}",${timestamp},"recipient_id":"${contact}",` +
        `"biz_opaque_callback_data":"${INDEX_MARK}${index}","pricing":{"billable":true,"pricing_model":"PMP","category":"utility"}}]`
      );
    }
    sentWamid = newWamid();
    return (
      `"contacts":[{"profile":{"name":"Customer ${contact.slice(-3)}"},"wa_id":"${contact}"}],` +
      `"messages":[{"from":"${contact}","id":"${newWamid()}",${timestamp},"type":"text",` +
      `"text":{"body":"Hello, could you tell me when my order ${INDEX_MARK}${index} will arrive?"}}]`
    );
  }

  return {
    get count() {
      return count;
    },
    next() {
      const index = count++;
      const { wabaId, phoneNumberId } = accounts[Math.floor(index / 4) % accounts.length] ?? accountOf(0);
      const number = `"messaging_product":"whatsapp","metadata":{"display_phone_number":"12025550100","phone_number_id":"${phoneNumberId}"}`;
      const change = `{"value":{${number},${members(index)}},"field":"messages"}`;
      return {
        index,
        body: `{"object":"whatsapp_business_account","entry":[{"id":"${wabaId}","changes":[${change}]}]}`,
      };
    },
  };
}
