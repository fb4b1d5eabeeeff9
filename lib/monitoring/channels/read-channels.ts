import { hash } from "node:crypto";
import type { Context } from "@/lib/access/context";
import type { AlertKind } from "@/lib/base/alerting/schemas";
import type { Transaction } from "@/lib/base/db/database";
import type { AlertChannel } from "@/lib/base/db/generated/client";
import { notFound } from "@/lib/base/errors";
import { showLabels } from "@/lib/base/labels";
import { isoOrNull } from "@/lib/base/output";
import { toPage, type Page } from "@/lib/base/pages";
import type { Vault } from "@/lib/base/vault";
import type { Channel, ChannelType, ListChannelsInput } from "./schemas";

const WITH_WAITING = { _count: { select: { messages: { where: { state: "waiting" } } } } } as const;

type ChannelRow = AlertChannel & { _count: { messages: number } };

/** The id is a salt, so that two channels do not show that they share a secret. */
export function fingerprintOf(channelId: string, secret: string): string {
  return hash("sha256", `${channelId}:${secret}`).slice(0, 12);
}

export function hostOf(vault: Vault, { sealedUrl }: AlertChannel): string {
  return new URL(vault.open(sealedUrl)).host;
}

export function showChannel(vault: Vault, channel: ChannelRow): Channel {
  const { id, sealedKey } = channel;
  const type = channel.type as ChannelType;
  const key = sealedKey && fingerprintOf(id, vault.open(sealedKey));
  return {
    id,
    type,
    name: channel.name,
    host: hostOf(vault, channel),
    fingerprints: {
      url: fingerprintOf(id, vault.open(channel.sealedUrl)),
      routing_key: type === "pagerduty" ? key : null,
      secret: type === "webhook" ? key : null,
    },
    kinds: channel.kinds.length > 0 ? (channel.kinds as AlertKind[]) : null,
    ...showLabels(channel),
    status: channel.failures > 0 ? "failing" : "ok",
    last_error: channel.lastError,
    last_sent_at: isoOrNull(channel.lastSentAt),
    waiting: channel._count.messages,
    created_at: channel.createdAt.toISOString(),
    updated_at: channel.updatedAt.toISOString(),
  };
}

export async function findChannel(db: Transaction, workspaceId: string, id: string): Promise<ChannelRow> {
  const channel = await db.alertChannel.findUnique({ where: { id, workspaceId }, include: WITH_WAITING });
  if (!channel) throw notFound("alert channel");
  return channel;
}

export async function getChannel({ db, vault, workspaceId }: Context, id: string): Promise<Channel> {
  return showChannel(vault, await findChannel(db, workspaceId, id));
}

export async function listChannels(
  { db, vault, workspaceId }: Context,
  { limit, cursor, type, external_id }: ListChannelsInput,
): Promise<Page<Channel>> {
  const channels = await db.alertChannel.findMany({
    where: {
      workspaceId,
      id: { lt: cursor },
      type: { in: type },
      externalId: external_id && { in: external_id },
    },
    include: WITH_WAITING,
    orderBy: { id: "desc" },
    take: limit + 1,
  });
  return toPage(
    channels.map((channel) => showChannel(vault, channel)),
    limit,
    ({ id }) => id,
  );
}
