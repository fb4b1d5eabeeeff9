import { request } from "undici";
import { SECOND } from "@/lib/base/clock";
import type { ProxySettings, Settings } from "@/lib/base/config/settings";
import { bareHost, systemResolver, type Resolver } from "@/lib/base/http/address-guard";
import { diagnose } from "@/lib/base/http/attempt-errors";
import { portOf, trustingAgent } from "@/lib/base/http/connectors";
import { isExempt, openTunnel, proxyFailureOf } from "@/lib/base/http/proxy";
import { mailFolder, mailTransport } from "@/lib/base/mail/hand-over";
import { metaCanReach } from "@/lib/ingest/sources/meta-can-reach";
import { failed, ok, reasonOf, warning, type Finding } from "./finding";

/** Connects and signs in, but sends nothing. */
export async function checkMail(settings: Settings): Promise<Finding> {
  const { smtpUrl, mailFrom } = settings;
  if (!smtpUrl) {
    return warning(
      `There is no mail server, so alerts are only saved in ${mailFolder(settings)}.`,
      "Set SMTP_URL and POSTERN_MAIL_FROM.",
    );
  }
  const { host } = new URL(smtpUrl);
  try {
    await mailTransport(smtpUrl).verify();
  } catch (error) {
    return failed(
      `The mail server at ${host} cannot be used (${reasonOf(error)}).`,
      "Check the host, port, user and password in SMTP_URL. Port 465 takes smtps://, and 587 takes smtp://.",
    );
  }
  return mailFrom
    ? ok(`The mail server at ${host} accepts the connection.`)
    : warning(
        `The mail server at ${host} accepts the connection, but may refuse the default sender.`,
        "Set POSTERN_MAIL_FROM to an address that it may send from.",
      );
}

/** Opens tunnels to Meta and sends nothing: by name as Graph calls do, then by address as deliveries do. */
export async function checkProxy(
  proxy: ProxySettings,
  graphUrl: string,
  resolver: Resolver = systemResolver,
): Promise<Finding> {
  const meta = new URL(graphUrl);
  const [host, port] = [bareHost(meta.hostname), portOf(meta)];
  const theProxy = `The proxy at ${new URL(proxy.url).host}`;
  const failureAt = (hosts: string[]): Promise<ReturnType<typeof proxyFailureOf>> =>
    openTunnel(proxy, hosts, port).then((socket) => void socket.destroy(), proxyFailureOf);

  const failure = await failureAt([host]);
  const isOfMetaAlone = failure === "proxy_refused" || failure === "proxy_no_route";
  if (isOfMetaAlone && isExempt(proxy, host, port)) return ok(`${theProxy} answers.`);
  if (failure) {
    const { explanation, fix } = diagnose(null, failure);
    return failed(`${theProxy} opened no tunnel to ${meta.host}. ${explanation}`, fix ?? "");
  }
  const addresses = await resolver(host).catch(() => []);
  if (addresses.length === 0) {
    return warning(
      `${theProxy} reaches Meta, but this machine cannot look up ${host}, and so perhaps no receiver's name.`,
      "Give it a name server that knows public names. Postern checks a receiver's address before it asks the proxy.",
    );
  }
  return (await failureAt(addresses.map(({ address }) => address))) === "proxy_refused"
    ? warning(
        `${theProxy} reaches Meta by name, but refuses its IP address, and so perhaps a receiver's.`,
        "Allow CONNECT to your receivers' addresses at the proxy, or list their hosts in NO_PROXY.",
      )
    : ok(`${theProxy} opens a tunnel to ${meta.host}.`);
}

/** Why Postern is not ready at this address, or null if it is. */
async function problemAt(origin: string, proxy?: ProxySettings): Promise<string | null> {
  const dispatcher = trustingAgent(proxy);
  try {
    const { statusCode, body } = await request(`${origin}/readyz`, {
      dispatcher,
      signal: AbortSignal.timeout(10 * SECOND),
    });
    const isReady = (await body.text()) === '{"status":"ready"}';
    return isReady ? null : `something answers ${statusCode}, but no Postern that is ready`;
  } catch (error) {
    return reasonOf(error);
  } finally {
    await dispatcher.destroy();
  }
}

export async function checkPublicUrl({ publicUrl, listenUrl, proxy }: Settings): Promise<Finding> {
  // To a proxy, this machine's own address would mean the proxy's machine.
  const problem = await problemAt(publicUrl, publicUrl === listenUrl ? undefined : proxy);
  if (problem === null) {
    return metaCanReach(publicUrl)
      ? ok(`Postern answers at ${publicUrl}.`)
      : warning(
          `Postern answers at ${publicUrl}, but Meta calls only public HTTPS addresses.`,
          "Put a TLS proxy or a tunnel in front, and set POSTERN_PUBLIC_URL to its address.",
        );
  }
  const isRunning = publicUrl !== listenUrl && (await problemAt(listenUrl)) === null;
  return failed(
    `Postern does not answer at ${publicUrl} (${problem}).`,
    isRunning
      ? `It does at ${listenUrl}, so check POSTERN_PUBLIC_URL, its DNS record, and the proxy and its certificate.`
      : 'Run "postern start". If it is running, check PORT and POSTERN_PUBLIC_URL.',
  );
}
