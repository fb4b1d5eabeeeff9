import { z } from "zod";
import type { Source as SourceRow } from "@/lib/base/db/generated/client";
import { PosternError } from "@/lib/base/errors";
import { successSchema, type Graph } from "@/lib/base/graph/graph";
import { text } from "@/lib/base/input";
import type { Services } from "@/lib/base/process/services";
import { graphOf } from "@/lib/ingest/sources/graph-of-source";
import { ingestUrlOf } from "@/lib/ingest/sources/read-sources";
import { metaId } from "@/lib/whatsapp/schemas";
import type { Levels } from "./route";

export interface Callback {
  url: string;
  verifyToken: string;
}

export interface NumberProfile {
  phoneNumberId: string;
  displayPhoneNumber: string | null;
  verifiedName: string | null;
}

export interface AccountSubscription {
  /** Null when some app is subscribed and, with no app id on the source, it may or may not be this one. */
  isSubscribed: boolean | null;
  /** The overrides that are, or may be, this app's. */
  overrideUrls: string[];
}

const optionalText = text(2048).nullable().catch(null);

const numberSchema = z.object({
  id: metaId,
  display_phone_number: optionalText,
  verified_name: optionalText,
});

const subscribedAppSchema = z.object({
  whatsapp_business_api_data: z.object({ id: z.coerce.string() }),
  override_callback_uri: optionalText,
});

const levelsSchema = z.object({
  id: z.string(),
  // Left out when no level is set.
  webhook_configuration: z
    .object({
      phone_number: optionalText,
      whatsapp_business_account: optionalText,
      application: optionalText,
    })
    .optional(),
});

export function notApplied(what: string, wanted: string | null, found: string | null): PosternError {
  return new PosternError(
    "meta_error",
    `Meta accepted the change to ${what}, but reading it back shows that it did not take. Try again, and check that nothing else manages this account's webhooks.`,
    { reason: "not_applied", wanted, found },
  );
}

function unlessUnlisted(subscription: AccountSubscription): AccountSubscription {
  if (subscription.isSubscribed !== false) return subscription;
  throw new PosternError(
    "meta_error",
    "The access token's app is subscribed to the account, but Meta lists no app with the source's app_id. Check that it is the id of the app which the token belongs to.",
    { reason: "not_applied" },
  );
}

/** One source's webhook settings at Meta. */
export class MetaApp {
  private readonly graph: Graph;
  private readonly appId: string | null;
  /** The callback that reaches this source. */
  readonly postern: Callback;

  constructor(services: Services, source: SourceRow) {
    this.graph = graphOf(services, source);
    this.appId = source.appId;
    this.postern = {
      url: ingestUrlOf(services.config, source.id),
      verifyToken: services.vault.open(source.sealedVerifyToken),
    };
  }

  async listNumbers(wabaId: string): Promise<NumberProfile[]> {
    const fields = "id,display_phone_number,verified_name";
    const numbers = await this.graph.list([wabaId, "phone_numbers"], numberSchema, { fields });
    return numbers.map(({ id, display_phone_number, verified_name }) => ({
      phoneNumberId: id,
      displayPhoneNumber: display_phone_number,
      verifiedName: verified_name,
    }));
  }

  async readSubscription(wabaId: string): Promise<AccountSubscription> {
    const apps = await this.graph.list([wabaId, "subscribed_apps"], subscribedAppSchema);
    const own = apps.filter((app) => this.appId === null || app.whatsapp_business_api_data.id === this.appId);
    return {
      isSubscribed: own.length > 0 && (this.appId === null ? null : true),
      // An app id that is not listed may be mistyped.
      overrideUrls: (own.length > 0 ? own : apps).flatMap((app) => app.override_callback_uri ?? []),
    };
  }

  /** Subscribing again would clear the account's override, so it is done only where there is none. */
  async ensureSubscribed(wabaId: string): Promise<AccountSubscription> {
    const before = await this.readSubscription(wabaId);
    if (before.isSubscribed) return before;
    if (before.overrideUrls.length > 0) {
      const levels = await this.readLevelsOfAnyNumber(wabaId);
      if (!levels) return before;
      if (levels.accountOverride !== null) return unlessUnlisted(before);
    }
    await this.writeAccountOverride(wabaId, null);
    return unlessUnlisted(await this.readSubscription(wabaId));
  }

  async readAccountOverride(wabaId: string): Promise<string | null> {
    const { isSubscribed, overrideUrls } = await this.readSubscription(wabaId);
    const levels = isSubscribed ? undefined : await this.readLevelsOfAnyNumber(wabaId);
    return levels ? levels.accountOverride : (overrideUrls[0] ?? null);
  }

  /** Only a right app id tells whose each subscription is, but a number's levels are always those of the token's app. */
  private async readLevelsOfAnyNumber(wabaId: string): Promise<Levels | undefined> {
    const [number] = await this.listNumbers(wabaId);
    return number && this.readLevels(number.phoneNumberId);
  }

  async writeAccountOverride(wabaId: string, callback: Callback | null): Promise<void> {
    const body = callback
      ? { override_callback_uri: callback.url, verify_token: callback.verifyToken }
      : undefined;
    await this.graph.post([wabaId, "subscribed_apps"], successSchema, body);
  }

  async readLevels(phoneNumberId: string): Promise<Levels> {
    const { webhook_configuration: levels } = await this.graph.get([phoneNumberId], levelsSchema, {
      fields: "webhook_configuration",
    });
    return {
      numberOverride: levels?.phone_number ?? null,
      accountOverride: levels?.whatsapp_business_account ?? null,
      appCallback: levels?.application ?? null,
    };
  }

  async writeNumberOverride(phoneNumberId: string, callback: Callback | null): Promise<void> {
    await this.graph.post([phoneNumberId], successSchema, {
      webhook_configuration: {
        override_callback_uri: callback?.url ?? "",
        verify_token: callback?.verifyToken,
      },
    });
  }
}
