import { isDeepStrictEqual } from "node:util";
import { recordAudit } from "@/lib/access/audit/record-audit";
import type { Context } from "@/lib/access/context";
import { lockWorkspace } from "@/lib/access/lock-workspace";
import { refuseIfChanged } from "@/lib/base/changed-elsewhere";
import { invalidFields, PosternError, type FieldProblem } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import { labelColumns, refuseTakenExternalId } from "@/lib/base/labels";
import { hurryLine } from "@/lib/base/outbox/outbox";
import type { Deleted } from "@/lib/base/output";
import { urlProblemsIn } from "@/lib/delivery/endpoints/check-url";
import { standard } from "@/lib/delivery/formats/standard";
import { CHANNEL_EFFECT } from "./announce";
import { findChannel, getChannel, hostOf, showChannel } from "./read-channels";
import {
  MAX_CHANNELS,
  PAGERDUTY_URL,
  type Channel,
  type CreateChannelInput,
  type CreatedChannel,
  type UpdateChannelInput,
} from "./schemas";

/** What no schema can judge: the fields that the type does not take, and the URL's address. */
async function problemsIn(
  context: Context,
  type: string,
  input: UpdateChannelInput,
): Promise<FieldProblem[]> {
  const { url, routing_key, secret } = input;
  const problems = url === PAGERDUTY_URL ? [] : await urlProblemsIn(context, { url });
  const add = (path: string, message: string): number => problems.push({ path, message });
  if (input.type !== undefined && input.type !== type)
    add("type", "A channel keeps its type. Add a new one instead.");
  if (routing_key !== undefined && type !== "pagerduty")
    add("routing_key", "Only a pagerduty channel has one.");
  if (secret !== undefined && type !== "webhook") add("secret", "Only a webhook channel has one.");
  else if (secret !== undefined && standard.secretProblem?.(secret))
    add("secret", "Use whsec_ followed by plain base64, with its padding.");
  return problems;
}

function missingFrom({ type, url, routing_key }: CreateChannelInput): FieldProblem[] {
  if (type !== "pagerduty") return url ? [] : [{ path: "url", message: `A ${type} channel needs a URL.` }];
  return routing_key
    ? []
    : [{ path: "routing_key", message: "Give the key of an Events API v2 integration." }];
}

export async function createChannel(context: Context, input: CreateChannelInput): Promise<CreatedChannel> {
  const { db, clock, vault, workspaceId } = context;
  const { type, url = PAGERDUTY_URL } = input;
  const problems = [...missingFrom(input), ...(await problemsIn(context, type, input))];
  if (problems.length > 0) throw invalidFields(problems);
  const secret = type === "webhook" ? (input.secret ?? standard.newSecret()) : undefined;
  const key = secret ?? input.routing_key;
  const now = clock.now();
  const channel = await db.$transaction(async (transaction) => {
    await lockWorkspace(transaction, workspaceId);
    if ((await transaction.alertChannel.count({ where: { workspaceId } })) >= MAX_CHANNELS) {
      const message = `A workspace can have ${MAX_CHANNELS} alert channels. Delete one first.`;
      throw new PosternError("limit_reached", message, { limit: MAX_CHANNELS });
    }
    const data = {
      id: newId("ach", now),
      workspaceId,
      type,
      name: input.name || null,
      sealedUrl: vault.seal(url),
      sealedKey: key && vault.seal(key),
      kinds: [...new Set(input.kinds)],
      ...labelColumns(input),
      createdAt: now,
      updatedAt: now,
    };
    const created = await transaction.alertChannel
      .create({ data })
      .catch(refuseTakenExternalId("alert channel"));
    const details = { type, host: hostOf(vault, created) };
    await recordAudit(transaction, context, {
      action: "alert_channel.created",
      targetId: created.id,
      details,
    });
    return created;
  });
  return { ...showChannel(vault, { ...channel, _count: { messages: 0 } }), secret };
}

/** Values that it has already change nothing, so a configuration can be applied again and again. */
export async function updateChannel(
  context: Context,
  id: string,
  { expected, ...input }: UpdateChannelInput,
): Promise<Channel> {
  const { db, clock, vault, workspaceId } = context;
  const problems = await problemsIn(context, (await findChannel(db, workspaceId, id)).type, input);
  if (problems.length > 0) throw invalidFields(problems);
  await db.$transaction(async (transaction) => {
    await lockWorkspace(transaction, workspaceId);
    const before = await findChannel(transaction, workspaceId, id);
    const { name, kinds, external_id, metadata } = showChannel(vault, before);
    refuseIfChanged({ name, kinds, external_id, metadata }, expected, input);

    const present = {
      ...before,
      url: vault.open(before.sealedUrl),
      key: before.sealedKey && vault.open(before.sealedKey),
    };
    const wanted = {
      name: input.name === "" ? null : input.name,
      kinds: input.kinds === undefined ? undefined : [...new Set(input.kinds)],
      ...labelColumns(input),
      url: input.url,
      key: input.routing_key ?? input.secret,
    };
    const changed = (Object.keys(wanted) as (keyof typeof wanted)[]).filter(
      (field) => wanted[field] !== undefined && !isDeepStrictEqual(wanted[field], present[field]),
    );
    if (changed.length === 0) return;

    const now = clock.now();
    const { url, key, ...columns } = wanted;
    const isRedirected = changed.includes("url") || changed.includes("key");
    const data = {
      ...columns,
      sealedUrl: url && vault.seal(url),
      sealedKey: key && vault.seal(key),
      // How the old address failed says nothing of the new one.
      ...(isRedirected && { failures: 0, lastError: null }),
      updatedAt: now,
    };
    const updated = await transaction.alertChannel
      .update({ where: { id, workspaceId }, data })
      .catch(refuseTakenExternalId("alert channel"));
    if (isRedirected) await hurryLine(transaction, CHANNEL_EFFECT, id, now);
    const details = { host: hostOf(vault, updated), fields: Object.keys(input) };
    await recordAudit(transaction, context, { action: "alert_channel.updated", targetId: id, details });
  });
  return getChannel(context, id);
}

/** What it has yet to take goes with it. */
export async function deleteChannel(context: Context, id: string): Promise<Deleted> {
  const { db, vault, workspaceId } = context;
  await db.$transaction(async (transaction) => {
    await lockWorkspace(transaction, workspaceId);
    const channel = await findChannel(transaction, workspaceId, id);
    await transaction.alertChannel.delete({ where: { id, workspaceId } });
    const details = { type: channel.type, host: hostOf(vault, channel) };
    await recordAudit(transaction, context, { action: "alert_channel.deleted", targetId: id, details });
  });
  return { id, deleted: true };
}
