import type { SetUpInput, SignedUp, SignInOptions } from "@/lib/access/account/schemas";
import { insertKey } from "@/lib/access/keys/keys";
import { addMember } from "@/lib/access/members/members";
import { hashPassword } from "@/lib/access/password-hashes";
import { hashToken } from "@/lib/access/tokens";
import { insertWorkspace } from "@/lib/access/workspaces/workspaces";
import type { Transaction } from "@/lib/base/db/database";
import { PosternError } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import type { Services } from "@/lib/base/process/services";

const FIRST_WORKSPACE_NAME = "Default";

/** Derived, not stored, so that every process prints the same link. It opens nothing once there is an owner. */
function setupToken({ vault }: Services): string {
  return vault.signingKeyFor("setup link").toString("base64url");
}

async function needsOwner({ db }: { db: Transaction }): Promise<boolean> {
  return (await db.user.findFirst({ select: { id: true } })) === null;
}

/** Runs `create` unless there is an owner by now. Processes that start together take turns. */
function whileOwnerless<Result>(
  { db }: Services,
  create: (transaction: Transaction) => Promise<Result>,
): Promise<Result | undefined> {
  return db.$transaction(async (transaction) => {
    await transaction.$executeRaw`LOCK TABLE users IN SHARE ROW EXCLUSIVE MODE`;
    return (await needsOwner({ db: transaction })) ? create(transaction) : undefined;
  });
}

/** POSTERN_API_KEY alone makes a workspace too, which the owner takes over later. */
async function firstWorkspaceId(transaction: Transaction, services: Services): Promise<string> {
  const existing = await transaction.workspace.findFirst({ orderBy: { createdAt: "asc" } });
  if (existing) return existing.id;
  const { id } = await insertWorkspace(transaction, FIRST_WORKSPACE_NAME, services.clock.now());
  const key = services.config.firstOwner.apiKey;
  if (key) {
    await insertKey(
      transaction,
      { ...services, workspaceId: id, actor: { type: "system", id: null, name: "Postern" } },
      { name: "POSTERN_API_KEY", scope: "write", key },
    );
  }
  return id;
}

async function createOwner(
  services: Services,
  owner: Omit<SetUpInput, "token">,
): Promise<SignedUp | undefined> {
  const { email, name, password, workspace_name } = owner;
  const passwordHash = await hashPassword(password);
  return whileOwnerless(services, async (transaction) => {
    const now = services.clock.now();
    const workspaceId = await firstWorkspaceId(transaction, services);
    await transaction.workspace.update({ where: { id: workspaceId }, data: { name: workspace_name } });
    const user = await transaction.user.create({
      data: { id: newId("usr", now), email, name, passwordHash, createdAt: now },
    });
    await addMember(transaction, services, user, { workspaceId, role: "owner" });
    return { email, workspace_id: workspaceId };
  });
}

/** On an empty database, creates what the settings ask for. Gives a link while there is still no owner. */
export async function prepareFirstRun(services: Services): Promise<{ setupUrl?: string }> {
  if (!(await needsOwner(services))) return {};
  const { email, password, apiKey } = services.config.firstOwner;
  if (email && password) {
    await createOwner(services, { email, password });
    return {};
  }
  if (apiKey) await whileOwnerless(services, (transaction) => firstWorkspaceId(transaction, services));
  return { setupUrl: `${services.config.publicUrl}/setup?token=${setupToken(services)}` };
}

export async function setUp(services: Services, { token, ...owner }: SetUpInput): Promise<SignedUp> {
  if (hashToken(token) !== hashToken(setupToken(services))) {
    throw new PosternError(
      "forbidden",
      "This is not the setup link. Use the one that Postern printed when it started.",
    );
  }
  const created = await createOwner(services, owner);
  if (!created) throw new PosternError("conflict", "Postern has an owner already. Sign in instead.");
  return created;
}

/** What the sign-in page needs to know, above all whether the first run is still to come. */
export async function signInOptions(services: Services): Promise<SignInOptions> {
  const { oidc, smtpUrl } = services.config;
  return {
    needs_owner: await needsOwner(services),
    single_sign_on: oidc !== undefined,
    sends_mail: smtpUrl !== undefined,
  };
}
