import ipaddr from "ipaddr.js";

const LOCAL_NAME = /^[^.]+$|\.(localhost|local|internal|lan|home|test|home\.arpa)$/;

/** Whether a URL looks like the public HTTPS that Meta insists on. DNS is not asked. */
export function metaCanReach(url: string): boolean {
  const { protocol, hostname } = new URL(url);
  const host = hostname.replace(/^\[|[\].]$/g, "");
  const isPublic = ipaddr.isValid(host) ? ipaddr.process(host).range() === "unicast" : !LOCAL_NAME.test(host);
  return protocol === "https:" && isPublic;
}
