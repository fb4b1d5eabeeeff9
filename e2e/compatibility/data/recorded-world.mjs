// Loaded into each of the product's processes, so that they find the time and the receiver that a recording names.
import { openSync, readSync } from "node:fs";
import { Socket } from "node:net";

const { clockFile, recordedPort, presentPort } = JSON.parse(process.env.RECORDED_WORLD);

// Read each time, so that a test moves the clock of every running process in one instant.
const clock = openSync(clockFile);
const offsetMs = new Float64Array(1);
const realNow = Date.now;
Date.now = () => {
  readSync(clock, offsetMs, { position: 0 });
  return realNow() + offsetMs[0];
};
globalThis.Date = new Proxy(Date, {
  construct: (RealDate, given, subclass) =>
    Reflect.construct(RealDate, given.length > 0 ? given : [Date.now()], subclass),
});

// Stored URLs hold the port that the receiver had then. Anything may be listening on it now, another run included.
const connect = Socket.prototype.connect;
Socket.prototype.connect = function (...given) {
  // net.connect() hands its arguments over as one array.
  const [options] = given.flat();
  if (Number(options?.port) === recordedPort) options.port = presentPort;
  return connect.apply(this, given);
};
