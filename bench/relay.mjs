// The baseline: it verifies, wraps, signs and forwards, and stores nothing.
import { createHmac, randomUUID, timingSafeEqual } from "node:crypto";
import { createServer } from "node:http";
import { Pool } from "undici";

const [appSecret, receiverUrl] = process.argv.slice(2);
const pool = new Pool(new URL(receiverUrl).origin, { connections: 64 });
const hmac = (key, text) => createHmac("sha256", key).update(text).digest("hex");
let seq = 0;

async function relay(raw, signature = "") {
  const expected = `sha256=${hmac(appSecret, raw)}`;
  if (signature.length !== expected.length || !timingSafeEqual(Buffer.from(signature), Buffer.from(expected)))
    return 401;
  const data = JSON.parse(raw).entry[0].changes[0].value;
  const type = data.messages ? "message.inbound" : "message.status";
  const head = JSON.stringify({ id: randomUUID(), type, created_at: new Date(), seq: ++seq, data });
  const body = `${head.slice(0, -1)},"raw":${raw}}`;
  const time = Math.floor(Date.now() / 1000);
  const answer = await pool.request({
    path: "/",
    method: "POST",
    headers: {
      "content-type": "application/json",
      "x-whabuzz-event-type": type,
      "x-whabuzz-signature": `t=${time},v1=${hmac("whsec_relay", `${time}.${body}`)}`,
    },
    body,
  });
  await answer.body.dump();
  return answer.statusCode;
}

const server = createServer((request, response) => {
  const chunks = [];
  request.on("data", (chunk) => chunks.push(chunk));
  request.on("end", async () => {
    response.statusCode = await relay(
      Buffer.concat(chunks).toString(),
      request.headers["x-hub-signature-256"],
    );
    response.end();
  });
}).listen(0, "127.0.0.1", () => console.log(`Listening on ${server.address().port}.`));
