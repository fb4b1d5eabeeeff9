import { createHash, createHmac } from "node:crypto";
import { markRead } from "./mark-read";
import { sendMessage } from "./send-message";
import {
  GraphRefusal,
  type GraphCall,
  type GraphState,
  type StandInAccount,
  type StandInApp,
  type StandInNumber,
} from "./state";
import { verified } from "./webhooks";

const SUCCESS = { success: true };

function page({ url }: GraphState, { path, query }: GraphCall, items: object[]): object {
  const start = Number(query.get("after") ?? 0);
  const end = start + Math.min(Number(query.get("limit") ?? 25), 100);
  const next = end < items.length ? `${url}${path}?after=${end}` : undefined;
  return {
    data: items.slice(start, end),
    paging: { cursors: { before: String(start), after: String(end) }, next },
  };
}

function describeNumber({ id, displayNumber, name }: StandInNumber): object {
  return { id, display_phone_number: displayNumber, verified_name: name };
}

async function answerForAccount(
  state: GraphState,
  app: StandInApp,
  account: StandInAccount,
  call: GraphCall,
  action: string,
): Promise<object | undefined> {
  switch (action) {
    case "GET phone_numbers": {
      const numbers = [...state.numbers.values()].filter((number) => number.account === account);
      return page(state, call, numbers.map(describeNumber));
    }
    case "GET message_templates":
      return page(state, call, account.templates);
    case "GET subscribed_apps":
      return {
        data: [...account.subscriptions].map(([id, override]) => ({
          whatsapp_business_api_data: { id },
          override_callback_uri: override?.url,
        })),
      };
    case "POST subscribed_apps": {
      const { override_callback_uri: url, verify_token } = call.body ?? {};
      if (url && !account.subscriptions.has(app.id))
        throw new GraphRefusal(100, "(#100) The app must be subscribed before its callback is overridden");
      account.subscriptions.set(app.id, url ? await verified(url, verify_token) : undefined);
      return SUCCESS;
    }
  }
}

async function answerForNumber(
  state: GraphState,
  app: StandInApp,
  number: StandInNumber,
  { query, body }: GraphCall,
  action: string,
): Promise<object | undefined> {
  switch (action) {
    case "GET": {
      if (query.get("fields") !== "webhook_configuration") return describeNumber(number);
      const webhook_configuration = {
        phone_number: number.overrides.get(app.id)?.url,
        whatsapp_business_account: number.account.subscriptions.get(app.id)?.url,
        application: app.callback?.url,
      };
      return { id: number.id, webhook_configuration };
    }
    case "POST": {
      const { override_callback_uri: url, verify_token } = body?.webhook_configuration ?? {};
      if (url === "") number.overrides.delete(app.id);
      else number.overrides.set(app.id, await verified(url, verify_token));
      return SUCCESS;
    }
    case "POST messages":
      return body && "status" in body ? markRead(number, body) : sendMessage(state, app, number, body);
  }
}

function answerForMedia({ media, url }: GraphState, id: string, action: string): object | undefined {
  const file = media.get(id);
  if (file && action === "GET file") return file;
  if (!file || action !== "GET") return undefined;
  const sha256 = createHash("sha256").update(file.bytes).digest("hex");
  return { id, url: `${url}/${id}/file`, mime_type: file.mimeType, sha256, file_size: file.bytes.length };
}

/** What the Graph API would answer: JSON, or a file as `{ bytes, mimeType }`. */
export async function answerCall(state: GraphState, call: GraphCall): Promise<object> {
  const app = state.apps.find(({ accessToken }) => accessToken === call.accessToken);
  if (!app) throw new GraphRefusal(190, `Malformed access token ${call.accessToken}`, 401);
  if (app.tokenExpired) throw new GraphRefusal(190, "Session has expired", 401, 463);

  const [, id = "", edge = ""] = call.path.split("/");
  const action = `${call.method} ${edge}`.trim();
  // It stands for an app with "Require app secret" on. A file is not served by the Graph API, and needs no proof.
  const proof = createHmac("sha256", app.secret).update(app.accessToken).digest("hex");
  if (edge !== "file" && call.query.get("appsecret_proof") !== proof)
    throw new GraphRefusal(100, "Invalid appsecret_proof provided in the API argument");
  const account = state.accounts.get(id);
  const number = state.numbers.get(id);
  const answer =
    (account && (await answerForAccount(state, app, account, call, action))) ??
    (number && (await answerForNumber(state, app, number, call, action))) ??
    answerForMedia(state, id, action);
  if (answer) return answer;
  throw new GraphRefusal(100, `Unsupported request. Object with ID '${id}' does not exist`, 400, 33);
}
