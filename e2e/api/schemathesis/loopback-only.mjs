// Loaded into each of the product's processes, in case a new field takes a URL that hooks.py does not replace.
import dns from "node:dns";
import { syncBuiltinESMExports } from "node:module";
import { Socket } from "node:net";

function refuseUnlessLoopback(host) {
  if (host === "127.0.0.1" || host === "localhost") return;
  console.error(`Kept from reaching ${JSON.stringify(host)}`);
  throw new Error("This test allows only loopback.");
}

const { lookup } = dns.promises;
dns.promises.lookup = async (host, options) => {
  refuseUnlessLoopback(host);
  return lookup(host, options);
};
syncBuiltinESMExports();

const { connect } = Socket.prototype;
Socket.prototype.connect = function (...given) {
  // net.connect hands its arguments on as one array.
  const [first, second] = given.flat();
  refuseUnlessLoopback(first?.host ?? (typeof second === "string" ? second : "localhost"));
  return connect.apply(this, given);
};
